#include "agent/more.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/scan.h"
#include "base/source.h"
#include "base/utf8.h"
#include "pack/records/records.h"
#include "tree/io.h"

enum { MOST_BYTES_A_TOKEN = 16 }; /* on a page; it bounds the search for the page's end */

const char more_listing[] =
    "{\"name\":\"" MORE_TOOL "\",\"description\":\"Read more of a tool result that was cut. Give "
    "the id in its last line, and any of path, lines and query.\",\"inputSchema\":{\"type\":"
    "\"object\",\"properties\":{\"id\":{\"type\":\"string\"},\"path\":{\"type\":\"string\","
    "\"description\":\"A part of a JSON result, as items.3.body or items[].name. Each item of a "
    "list is then a line.\"},\"lines\":{\"type\":\"string\",\"description\":\"A range to read "
    "whole, as 20-80\"},\"offset\":{\"type\":\"integer\",\"description\":\"Bytes to skip in the "
    "first line\"},\"query\":{\"type\":\"string\",\"description\":\"Words to look for\"}},"
    "\"required\":[\"id\"]},\"annotations\":{\"readOnlyHint\":true,\"openWorldHint\":false}}";

/* Models write numbers with and without quotes, and null for what they leave out. */
static const char *argument(struct tree *tree, const struct splice *arguments, const char *name)
{
    const struct slot *const slot = splice_member(arguments, name);
    if (!slot || slot->type == TOON_NULL)
        return "";
    const bool scalar = slot->type != TOON_OBJECT && slot->type != TOON_ARRAY;
    return splice_terminated(tree, scalar ? slot->text : slot->json);
}

static bool load(const struct rules *rules, const char *id, struct buffer *copy,
                 struct toon_error *error)
{
    int file = saving_find(rules->folder, id);
    if (file < 0)
        return error_set(error, TOON_EINPUT,
                         "no result is saved under that id; call its tool again");
    source_read_all(descriptor_source(&file), SIZE_MAX, copy, error);
    close(file);
    return !error_failed(error) && (scan_valid_utf8(copy->bytes, copy->length) == copy->length ||
                                    error_set(error, TOON_EINPUT, "that result is not text"));
}

static bool find_value(struct tree *tree, struct node *root, const char *path, struct node *value)
{
    struct toon_error missing = { .status = TOON_OK };
    if (path_value(tree, root, path, value))
        return true;
    records_at(tree, &(struct records){ NULL, NULL }, root, path, &missing);
    return error_set(tree->error, TOON_EINPUT, "nothing is at that path; %s", missing.hint);
}

/* A string gives its text, and a list one line of JSON for each item. */
static struct span text_at(struct tree *tree, struct span copy, const char *path)
{
    struct toon_memory memory = { copy.text, copy.length, 0 };
    struct buffer lines = { 0 };
    struct node root, value;
    if (!tree_read_json(tree, toon_memory_source(&memory), 0, (struct toon_listener){ 0 }, &root)) {
        *tree->error = (struct toon_error){ .status = TOON_OK };
        error_set(tree->error, TOON_EINPUT, "that result is not JSON; use lines or query");
        return span_of("");
    }
    if (!find_value(tree, &root, path, &value))
        return span_of("");
    if (value.type == TOON_STRING)
        return node_text(&value);
    tree_write_json(&value, buffer_sink(&lines),
                    value.length > 0 ? TOON_JSON_LINES : TOON_JSON_COMPACT, tree->error);
    const struct span text = SPLICE_JOIN(tree, { lines.bytes, lines.length });
    buffer_free(&lines);
    return text;
}

struct range {
    uint64_t first, last; /* lines, from 1 */
    size_t offset;        /* in the first */
    struct span text;
};

static uint64_t take_number(const char **text, uint64_t otherwise)
{
    char *end;
    if (!is_digit(**text))
        return otherwise;
    const uint64_t number = strtoull(*text, &end, 10);
    *text = end;
    return number;
}

static const char *skip_lines(struct span text, uint64_t count)
{
    for (; count > 0 && text.length > 0; count--)
        text = span_after_line(text);
    return text.text;
}

static bool find_range(struct span text, const char *lines, const char *offset, struct range *range,
                       struct toon_error *error)
{
    const uint64_t count = span_count(text, '\n') + !span_ends(text, "\n");
    range->first = take_number(&lines, 0);
    range->last =
        *lines == '-' || *lines == ',' ? (lines++, take_number(&lines, count)) : range->first;
    const uint64_t skipped = take_number(&offset, 0);
    if (*lines || *offset || range->first == 0 || range->last < range->first ||
        range->first > count)
        return error_set(error, TOON_EINPUT, "lines takes a range within 1-%" PRIu64, count);
    range->last = range->last < count ? range->last : count;
    text = span_between(skip_lines(text, range->first - 1), span_end(text));
    if (skipped > 0 && skipped >= (size_t)(skip_lines(text, 1) - text.text))
        return error_set(error, TOON_EINPUT, "offset is past the end of that line");
    range->offset = utf8_boundary(text.text, (size_t)skipped);
    range->text =
        span_between(text.text + range->offset, skip_lines(text, range->last - range->first + 1));
    return true;
}

/* At most `length` bytes of the range, in whole lines if it can, and how to go on from there. */
static struct span page_of(struct tree *tree, const struct range *range, size_t length)
{
    struct span shown = { range->text.text, utf8_boundary(range->text.text, length) };
    const size_t lines = span_count(shown, '\n');
    char notice[128], offset[48] = "";
    if (lines > 0)
        shown = span_between(shown.text, skip_lines(shown, lines));
    else
        snprintf(offset, sizeof offset, " with offset %zu", range->offset + shown.length);
    snprintf(notice, sizeof notice, "%s# not shown: lines %" PRIu64 "-%" PRIu64 "%s\n",
             lines > 0 ? "" : "\n", range->first + lines, range->last, offset);
    return SPLICE_JOIN(tree, shown, span_of(notice));
}

/* Nothing is left out of a page's middle, or the model would meet the same cut again. */
static struct span first_page(struct tree *tree, const struct rules *rules,
                              const struct range *range)
{
    const uint64_t budget = rules->fitting->options.max_tokens;
    size_t low = 0, high = range->text.length;
    if (high / MOST_BYTES_A_TOKEN > budget)
        high = (size_t)budget * MOST_BYTES_A_TOKEN;
    else if (rules_count(rules, range->text) <= budget)
        return range->text;
    while (low + 1 < high) {
        const struct tree_mark mark = tree_mark(tree);
        const size_t middle = low + (high - low) / 2;
        *(rules_count(rules, page_of(tree, range, middle)) <= budget ? &low : &high) = middle;
        tree_release(tree, mark);
    }
    return page_of(tree, range, low);
}

static struct span read_more(struct tree *tree, const struct rules *rules, struct span copy,
                             const struct splice *arguments)
{
    const char *const path = argument(tree, arguments, "path");
    const char *const query = argument(tree, arguments, "query");
    const char *lines = argument(tree, arguments, "lines");
    struct block block = { .text = *path ? text_at(tree, copy, path) : copy };
    struct range range = { .text = block.text };
    if (!*lines && !*path && !*query)
        lines = "1-";
    if (tree_failed(tree) ||
        (*lines &&
         !find_range(block.text, lines, argument(tree, arguments, "offset"), &range, tree->error)))
        return span_of("");
    if (*lines && !*query)
        return first_page(tree, rules, &range);
    block.text = range.text;
    rules->fitting->options.query = *query ? query : NULL;
    rules_apply(tree, rules, NO_LIMIT, &block, 1);
    rules->fitting->options.query = NULL;
    return block.text;
}

struct span more_answer(struct tree *tree, const struct rules *rules, struct span id,
                        const struct splice *arguments)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer copy = { 0 };
    struct span text = span_of("");
    struct tree own;
    tree_open(&own, &error);
    if (load(rules, argument(&own, arguments, "id"), &copy, &error))
        text = read_more(&own, rules, (struct span){ copy.bytes, copy.length }, arguments);
    const bool failed = error_failed(&error);
    const struct span answer =
        SPLICE_JOIN(tree, span_of("{\"jsonrpc\":\"2.0\",\"id\":"), id,
                    span_of(",\"result\":{\"resultType\":\"complete\",\"content\":["),
                    splice_text_block(tree, failed ? span_of(error.reason) : text),
                    span_of(failed ? "],\"isError\":true}}" : "]}}"));
    tree_close(&own);
    buffer_free(&copy);
    return answer;
}
