/* A large JSON value to its members, its items, or the lines of its string. */
#include "fit/clean.h"
#include "fit/segment.h"
#include "tree/write_toon.h"

enum {
    SMALLEST_SPLIT = 120, /* a node_size, as is the next */
    LARGEST_WHOLE = 400,
    LONGEST_WHOLE_STRING = 240,
    FEWEST_ROWS = 3, /* of lists under one object that are taken for columns */
    FEWEST_RECORDS =
        9, /* a shorter list may hold columns, and longer ones need not share an object */
    MOST_COLUMNS = 128,
};

/* Part of a cursor or a key is of no use, so one beside the records stays whole if it can. */
static bool is_large_string(const struct document *document, const struct unit *unit)
{
    const struct span text = node_text(unit->node);
    return text.length > LONGEST_WHOLE_STRING &&
           (unit->in_list || text.length > document->options->max_tokens || span_find(text, ' ') ||
            span_find(text, '\n'));
}

static bool is_large_container(const struct document *document, const struct node *node)
{
    const uint64_t tokens = document->options->max_tokens;
    const uint64_t largest = tokens < SMALLEST_SPLIT  ? SMALLEST_SPLIT
                             : tokens < LARGEST_WHOLE ? tokens
                                                      : LARGEST_WHOLE;
    return node_is_container(node) && node->length > 0 && node_size(node, largest) > largest;
}

static bool may_be_column(const struct document *document, const struct unit *unit)
{
    return unit->node->type == TOON_ARRAY && unit->node->length >= FEWEST_ROWS &&
           unit->node->name && document->units[unit->parent].node->length <= MOST_COLUMNS;
}

/* A small column is split too, if a large one lies beside it. */
static bool is_large(const struct document *document, const struct unit *unit)
{
    if (unit->node->type == TOON_STRING)
        return is_large_string(document, unit);
    if (unit->parent == 0)
        return unit->node->length > 0;
    if (!may_be_column(document, unit))
        return is_large_container(document, unit->node);
    NODE_EACH (sibling, document->units[unit->parent].node)
        if (sibling->type == TOON_ARRAY && sibling->length == unit->node->length &&
            is_large_container(document, sibling))
            return true;
    return false;
}

static struct span without_colour(struct tree *tree, struct span text)
{
    char *const plain = tree_allocate(tree, text.length, 1);
    size_t length = 0;
    for (size_t at = 0, skipped; plain && at < text.length; at += skipped) {
        skipped = control_sequence_length(span_inside(text, at, 0));
        if (skipped == 0)
            plain[length++] = text.text[at++];
    }
    return length > 0 ? (struct span){ plain, length } : text;
}

static bool split_string(struct document *document, const struct node *string)
{
    struct span text = node_text(string);
    if (span_find(text, '\x1B'))
        text = without_colour(&document->tree, text);
    return split_lines(document, &(struct line_splitter){ 0 }, &text, true, SIZE_MAX);
}

static bool split_container(struct document *document, uint32_t index)
{
    const struct unit owner = document->units[index];
    const struct node *const node = owner.node;
    const bool in_table = owner.in_table || (node->type == TOON_ARRAY &&
                                             tree_table_fault(node, false) == node->length);
    for (uint32_t i = 0; i < node->length; i++)
        if (!document_add(document, (struct unit){ .node = node->items + i,
                                                   .role = ROLE_VALUE,
                                                   .parent = index,
                                                   .follows = i > 0,
                                                   .is_first = i == 0,
                                                   .is_last = i + 1 == node->length,
                                                   .in_list = owner.in_list || node_is_list(node),
                                                   .in_table = in_table }))
            return false;
    return true;
}

/* For units of two rings. */
static void join_rings(struct unit *units, uint32_t a, uint32_t b)
{
    const uint32_t after_a = units[a].partner ? units[a].partner : a;
    units[a].partner = units[b].partner ? units[b].partner : b;
    units[b].partner = after_a;
}

/* A record comes with its short values, so that rows stay alike and can be told apart. */
static void join_fields(struct document *document, struct run run)
{
    uint64_t size = 0;
    RUN_EACH (unit, run) {
        if (node_is_container(unit->node) && !unit->in_table)
            continue;
        size += is_large(document, unit) ? NODE_WEIGHT : node_size(unit->node, UINT64_MAX);
        if (size > document->options->max_tokens)
            return;
        join_rings(document->units, run.owner, run_index(run, unit));
    }
}

/* Where lists of one length are the columns of one table: within a record, or within none (0).
 * Short ones must share their object. */
static uint32_t scope_of(const struct document *document, uint32_t index)
{
    const struct unit *const units = document->units;
    const bool is_member = may_be_column(document, units + index);
    if (units[index].count < FEWEST_RECORDS)
        return is_member ? units[index].parent : index;
    for (index = is_member ? units[index].parent : index; units[index].parent > 0;
         index = units[index].parent) {
        const struct node *const around = units[units[index].parent].node;
        if (node_is_list(around) && around->length >= FEWEST_RECORDS)
            return index;
    }
    return 0;
}

/* The last few lists that were like no earlier one. */
struct lists_seen {
    struct {
        uint32_t list, scope;
    } recent[MOST_COLUMNS];
    size_t count;
};

static void join_columns(struct document *document, struct lists_seen *seen, uint32_t index)
{
    struct unit *const units = document->units;
    const uint32_t scope = scope_of(document, index);
    for (size_t i = 0; i < seen->count && i < MOST_COLUMNS; i++) {
        const struct unit *const other = units + seen->recent[i].list;
        if (seen->recent[i].scope == scope && other->count == units[index].count) {
            for (uint32_t row = 0; row < other->count; row++)
                join_rings(units, other->first + row, units[index].first + row);
            return;
        }
    }
    seen->recent[seen->count % MOST_COLUMNS].list = index;
    seen->recent[seen->count++ % MOST_COLUMNS].scope = scope;
}

bool split_values(struct document *document)
{
    struct lists_seen seen = { .count = 0 };
    for (uint32_t i = 1; i < document->count; i++) {
        if (document->units[i].role != ROLE_VALUE || !is_large(document, document->units + i))
            continue;
        const struct node *const node = document->units[i].node;
        const uint32_t first = (uint32_t)document->count;
        if (!(node->type == TOON_STRING ? split_string(document, node)
                                        : split_container(document, i)))
            return false;
        struct unit *const unit = document->units + i;
        unit->first = first;
        unit->count = (uint32_t)document->count - first;
        if (node->type == TOON_STRING)
            find_headings(document_run(document, i));
        else if (node->type == TOON_ARRAY && unit->parent > 0)
            join_columns(document, &seen, i);
        else if (!node_is_list(node) && unit->in_list)
            join_fields(document, document_run(document, i));
    }
    return !error_failed(document->error);
}
