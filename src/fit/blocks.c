/* The JSON in a text. */
#include <stdlib.h>

#include "base/scan.h"
#include "find/extent.h"
#include "fit/segment.h"
#include "tree/io.h"

/* Less JSON than this among other lines reads best as it stands. */
enum { SMALLEST_BLOCK = 400 };

struct finder {
    struct tree *tree;
    const char *start;  /* of the first line that is not blank */
    const char *judged; /* no value starts before here */
    size_t values_left;
    struct buffer item_lines;
};

static struct span after_blank_lines(struct span text)
{
    for (size_t at = 0; at < text.length && is_blank(text.text[at]); at++)
        if (text.text[at] == '\n') {
            text = span_inside(text, at + 1, 0);
            at = SIZE_MAX;
        }
    return text;
}

/* Takes a value that has lines to itself, or that a server-sent event carries. One that is
 * indented is part of something else, unless nothing comes before it. */
static bool take_value(struct finder *finder, struct span *text, struct node *value)
{
    struct span json = *text;
    struct toon_error fault;
    if (span_take(&json, "data:") || json.text == finder->start)
        while (span_take(&json, " ") || span_take(&json, "\t"))
            ;
    if (json.length == 0 || json.text < finder->judged || !byte_is_among(*json.text, "{["))
        return false;
    const struct extent extent = json_extent(json);
    finder->judged = json.text + extent.length;
    if (extent.end != EXTENT_CLOSED || extent.values > finder->values_left)
        return false;
    const struct span rest = span_after_line(span_inside(json, extent.length, 0));
    if (span_trim(span_between(finder->judged, rest.text)).length > 0 ||
        !tree_try_json(finder->tree, (struct span){ json.text, extent.length }, value, &fault))
        return false;
    finder->values_left -= extent.values;
    *text = rest;
    return true;
}

static uint64_t count_lines(struct span text)
{
    return scan_count_newlines(text.text, text.length) +
           (text.length > 0 && !span_ends(text, "\n"));
}

static bool note_line(struct finder *finder, uint64_t line)
{
    return buffer_append(&finder->item_lines, (const char *)&line, sizeof line) ||
           error_memory(finder->tree->error);
}

/* The values that start the text, across blank lines. It is empty if there are none. */
static struct json_block read_block(struct finder *finder, struct span text, uint64_t first_line)
{
    struct json_block block = { .text = { text.text, 0 } };
    struct node items = node_of(TOON_ARRAY), value;
    finder->item_lines.length = 0;
    for (struct span rest = text; take_value(finder, &rest, &value);
         rest = after_blank_lines(rest)) {
        if (!tree_append(finder->tree, &items, value) ||
            !note_line(finder, first_line + block.lines))
            return block;
        block.lines += count_lines(span_between(span_end(block.text), rest.text));
        block.text = span_between(text.text, rest.text);
    }
    if (items.length == 0 || !note_line(finder, first_line + block.lines))
        return block;
    struct node *const root = tree_allocate(finder->tree, 1, sizeof *root);
    uint64_t *const lines = tree_allocate(finder->tree, finder->item_lines.length, 1);
    if (root && lines) {
        *root = items.length > 1 ? items : *items.items;
        block.value = root;
        block.item_lines = items.length > 1
                               ? memcpy(lines, finder->item_lines.bytes, finder->item_lines.length)
                               : NULL;
    }
    return block;
}

bool find_blocks(struct tree *tree, struct span text, size_t most_values, struct blocks *blocks)
{
    const size_t length = span_trim(text).length;
    struct span rest = after_blank_lines(text);
    struct finder finder = { tree, rest.text, text.text, most_values, { 0 } };
    uint64_t line = 1 + scan_count_newlines(text.text, text.length - rest.length);
    blocks->count = 0;
    while (rest.length > 0 && blocks->count < MOST_BLOCKS && !tree_failed(tree)) {
        const struct tree_mark mark = tree_mark(tree);
        const struct json_block block = read_block(&finder, rest, line);
        const bool is_large =
            block.text.length >= length ||
            (block.text.length >= SMALLEST_BLOCK && block.text.length >= length / MOST_BLOCKS);
        if (block.value && is_large)
            blocks->found[blocks->count++] = block;
        else
            tree_release(tree, mark);
        rest = block.value ? span_inside(rest, block.text.length, 0) : span_after_line(rest);
        line += block.value ? block.lines : 1;
    }
    if (blocks->count == 1 && span_trim(blocks->found->text).length == length) {
        blocks->found->text = text; /* with the blank lines around it */
        blocks->found->lines = count_lines(text);
    }
    buffer_free(&finder.item_lines);
    return !tree_failed(tree);
}
