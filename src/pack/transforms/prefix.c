/* `url (=prefix https://example.org/)`: the start that the strings of a column or an array share.
 * `(=fields with prefix https://example.org/)` gathers an object's fields that share one. */
#include <stdlib.h>

#include "pack/layout/grid.h"
#include "pack/layout/layout.h"
#include "pack/transforms/order.h"
#include "pack/transforms/parts.h"
#include "pack/unpack/restore.h"

#define PREFIX "prefix "
#define FIELDS_WITH_PREFIX "fields with prefix "

enum {
    FEWEST_TOKENS = 3, /* a shorter start is easier read than added */
    TOKENS_A_MARKER = 5,
    TOKENS_A_RUN = 12,
    SMALLEST_SAVING = 8,
    MOST_CUTS = 5, /* times that what is left beside a run is searched again */
};

/* After punctuation, where a reader would expect the rest to begin, but not inside a host's name,
 * a date, a time or a version, whose rest would pass for a whole. */
static bool can_end_prefix(const char *text, size_t length)
{
    const char last = text[length - 1];
    if (last == '.' && memchr(text, '/', length))
        return false;
    return strchr("/=?&#@\\_", last) ||
           (strchr(":.-", last) && (length == 1 || !is_digit(text[length - 2])));
}

static struct span shared_start(struct span start, const struct node *string)
{
    size_t length = 0;
    while (length < start.length && length < string->length &&
           start.text[length] == string->text[length])
        length++;
    while (length > 0 && !can_end_prefix(start.text, length))
        length--;
    return (struct span){ start.text, length };
}

static struct span possible_start(const struct node *node)
{
    return node->type == TOON_STRING && !span_starts(node_text(node), " ") /* would not show */
               ? (struct span){ node->text, marker_argument_length(node_text(node)) }
               : span_of("");
}

static bool pays(const struct packer *packer, struct span prefix, uint64_t strings, uint64_t cost)
{
    const uint64_t tokens = strings > 1 ? packer_count(packer, prefix) : 0;
    return tokens >= FEWEST_TOKENS && (strings - 1) * tokens >= cost + strings + SMALLEST_SAVING;
}

/* A string, or an array or object of strings, without the prefix. */
static struct node stripped(struct tree *tree, struct node value, size_t length)
{
    struct node copy = value;
    if (value.type == TOON_STRING) {
        copy.text += length;
        copy.length -= (uint32_t)length;
    } else if (node_is_container(&value) && tree_container(tree, value.type, value.length, &copy)) {
        NODE_EACH (item, &value)
            node_add(&copy, item->type == TOON_STRING ? stripped(tree, *item, length) : *item);
    }
    return node_named(value.name, copy);
}

/* The start that all strings so far share. */
struct common {
    struct span start;
    uint64_t strings;
};

static void narrow(struct common *common, const struct node *node, bool keeps_a_byte)
{
    struct node string = *node;
    if (string.type != TOON_STRING)
        return;
    string.length -= keeps_a_byte && string.length > 0;
    common->start =
        shared_start(common->strings++ ? common->start : possible_start(&string), &string);
}

static void try_column(const struct grid *grid, struct column *column)
{
    struct common common = { .strings = 0 };
    for (size_t row = 0; row < grid->rows && (common.start.length > 0 || !common.strings); row++) {
        if (!column->cells[row])
            continue;
        narrow(&common, column->cells[row], true);
        NODE_EACH (item, column->cells[row])
            narrow(&common, item, false);
    }
    if (!pays(grid->packer, common.start, common.strings, TOKENS_A_MARKER))
        return;
    struct node *const cells = tree_allocate(grid->tree, grid->rows, sizeof *cells);
    for (size_t row = 0; cells && row < grid->rows; row++) {
        if (column->cells[row]) {
            cells[row] = stripped(grid->tree, *column->cells[row], common.start.length);
            column->cells[row] = cells + row;
        }
    }
    column->label = label_add(grid->tree, column->label, PREFIX, common.start);
    column->respelled = true;
}

static void find_in_columns(struct grid *grid)
{
    COLUMN_EACH (column, grid)
        if (grid->style == GRID_CELLS && column_is_leaf(column) && column->label.name &&
            column->placement == PLACED_ROW && !column->respelled)
            try_column(grid, column);
}

/* Neighbours in a list of values that share a start. */
struct run {
    size_t start, end;
    struct span prefix;
};

enum { MOST_RUNS = 1 << MOST_CUTS };

struct runs {
    const struct packer *packer;
    const struct node *values;
    uint32_t *shared; /* the bytes that each value shares with the one before */
    uint32_t *stack;
    struct run found[MOST_RUNS];
    size_t count;
};

/* The run that saves the most bytes: the largest rectangle under `shared`. */
static struct run best_run(const struct runs *runs, size_t start, size_t end)
{
    struct run best = { .prefix = span_of("") };
    size_t depth = 0, most = 0;
    for (size_t i = start + 1; i <= end; i++) {
        while (depth > 0 && (i == end || runs->shared[runs->stack[depth - 1]] > runs->shared[i])) {
            const size_t length = runs->shared[runs->stack[--depth]];
            const size_t first = depth > 0 ? runs->stack[depth - 1] : start;
            if (length * (i - 1 - first) > most) {
                most = length * (i - 1 - first);
                best = (struct run){ first, i, { runs->values[first].text, length } };
            }
        }
        runs->stack[depth++] = (uint32_t)i;
    }
    return best;
}

static void find_runs(struct runs *runs, size_t start, size_t end, unsigned cuts)
{
    const struct run run = best_run(runs, start, end);
    if (cuts == 0 || !pays(runs->packer, run.prefix, run.end - run.start, TOKENS_A_RUN))
        return;
    find_runs(runs, start, run.start, cuts - 1);
    runs->found[runs->count++] = run;
    find_runs(runs, run.end, end, cuts - 1);
}

static struct runs *runs_of(struct packer *packer, const struct node *list)
{
    struct runs *const runs = tree_allocate(packer->tree, 1, sizeof *runs);
    uint32_t *const numbers = tree_allocate(packer->tree, list->length, 2 * sizeof *numbers);
    if (!runs || !numbers)
        return NULL;
    *runs = (struct runs){ packer, list->items, numbers, numbers + list->length, .count = 0 };
    for (size_t i = 1; i < list->length; i++)
        if (list->items[i].type == TOON_STRING)
            runs->shared[i] =
                (uint32_t)shared_start(possible_start(list->items + i - 1), list->items + i).length;
    find_runs(runs, 0, list->length, MOST_CUTS);
    return runs;
}

static struct draft draft_run(struct packer *packer, const struct node *array, struct run run,
                              struct place place)
{
    const struct node part = part_of(array, run.start, run.end);
    place.is_part = true;
    if (run.prefix.length == 0)
        return layout_value(packer, &part, place);
    const struct node rest = stripped(packer->tree, part, run.prefix.length);
    return layout_value(packer, &rest, place_marked(packer, place, PREFIX, run.prefix));
}

static struct draft draft_parts(const struct candidates *candidates, const struct runs *runs)
{
    struct packer *const packer = candidates->packer;
    const struct node *const array = candidates->value;
    const struct place place = parts_place(candidates);
    const struct place inside = place_inside(place, (struct label){ 0 });
    struct draft parts = layout_open(packer, TOON_ARRAY, place);
    for (size_t i = 0, done = 0; done < array->length; i++) {
        const struct run gap = { done, i < runs->count ? runs->found[i].start : array->length,
                                 span_of("") };
        if (gap.end > gap.start)
            layout_add(packer, &parts, draft_run(packer, array, gap, inside));
        if (i < runs->count)
            layout_add(packer, &parts, draft_run(packer, array, runs->found[i], inside));
        done = i < runs->count ? runs->found[i].end : array->length;
    }
    return parts;
}

static void offer(struct candidates *candidates)
{
    struct packer *const packer = candidates->packer;
    const struct node *const array = candidates->value;
    if (!parts_are_allowed(candidates) || array->length < 2 || !node_is_inline(array) ||
        candidates->best.tokens < 2 * TOKENS_A_RUN)
        return;
    struct common common = { .strings = 0 };
    NODE_EACH (item, array)
        narrow(&common, item, false);
    struct tree_mark mark = tree_mark(packer->tree);
    if (pays(packer, common.start, common.strings, TOKENS_A_MARKER))
        candidates_offer(candidates,
                         draft_run(packer, array, (struct run){ 0, array->length, common.start },
                                   candidates->place),
                         mark);
    mark = tree_mark(packer->tree);
    const struct runs *const runs = common.strings > 2 ? runs_of(packer, array) : NULL;
    candidates_offer(candidates, runs && runs->count > 0 ? draft_parts(candidates, runs) : NO_DRAFT,
                     mark);
}

static int by_text(const void *first, const void *second)
{
    const struct node *const a = first, *const b = second;
    const int order = span_compare(node_text(a), node_text(b));
    if (order != 0)
        return order;
    return a->name->slot < b->name->slot ? -1 : 1;
}

/* Moves the fields of one run to where the first of them is, if that pays for their order. */
static void gather_run(struct fields *fields, const uint8_t *numbers, size_t number,
                       struct span prefix)
{
    struct packer *const packer = fields->packer;
    const uint64_t order = order_fields(fields).tokens;
    struct node gathered = node_of(TOON_OBJECT);
    uint32_t written_with = 0;
    for (uint32_t i = 0; i < fields->object->length; i++) {
        if (numbers[i] != number)
            continue;
        written_with = gathered.length > 0 ? written_with : i;
        tree_append(packer->tree, &gathered,
                    stripped(packer->tree, fields->object->items[i], prefix.length));
        fields->drafts[i] = (struct field_draft){ FIELD_MOVED, .written_with = written_with };
    }
    const uint64_t reordered = order_fields(fields).tokens;
    if (!pays(packer, prefix, gathered.length,
              TOKENS_A_RUN + (reordered > order ? reordered - order : 0))) {
        for (uint32_t i = 0; i < fields->object->length; i++)
            fields->drafts[i].state = numbers[i] == number ? FIELD_OPEN : fields->drafts[i].state;
        return;
    }
    struct place place = place_inside(
        fields->place, label_add(packer->tree, (struct label){ 0 }, FIELDS_WITH_PREFIX, prefix));
    place.partial = place.is_part = place.holds_text = true;
    fields->drafts[written_with] =
        (struct field_draft){ FIELD_BY_TRANSFORM, .draft = layout_value(packer, &gathered, place) };
}

static void find_in_fields(struct fields *fields)
{
    struct tree *const tree = fields->packer->tree;
    const struct node *const object = fields->object;
    struct node strings = node_of(TOON_ARRAY);
    if (fields->place.is_part)
        return;
    for (uint32_t i = 0; i < object->length; i++) {
        const struct node *const member = object->items + i;
        if (fields->drafts[i].state == FIELD_OPEN && member->type == TOON_STRING &&
            member->length > TOKENS_A_RUN && tree_append(tree, &strings, *member))
            member->name->slot = i + 1;
    }
    if (strings.length > 1)
        qsort(strings.items, strings.length, sizeof *strings.items, by_text);
    const struct runs *const runs = strings.length > 1 ? runs_of(fields->packer, &strings) : NULL;
    uint8_t *const numbers =
        runs && runs->count > 0 ? tree_allocate(tree, object->length, 1) : NULL;
    for (size_t run = 0; numbers && run < runs->count; run++)
        for (size_t i = runs->found[run].start; i < runs->found[run].end; i++)
            numbers[strings.items[i].name->slot - 1] = (uint8_t)(run + 1);
    NODE_EACH (string, &strings)
        string->name->slot = 0;
    for (size_t run = 0; numbers && run < runs->count; run++)
        gather_run(fields, numbers, run + 1, runs->found[run].prefix);
}

static bool add_prefix(struct restorer *restorer, struct node *string, struct span prefix)
{
    if (string->type != TOON_STRING)
        return true;
    if (!restore_charge(restorer, prefix.length + string->length))
        return false;
    const struct node whole =
        tree_join(restorer->tree, (struct span[]){ prefix, node_text(string) }, 2);
    string->text = whole.text;
    string->length = whole.length;
    string->spelling = whole.spelling;
    return !tree_failed(restorer->tree);
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    NODE_EACH (item, member)
        if (!add_prefix(restorer, item, step->argument))
            return UNDO_FAILED;
    return add_prefix(restorer, member, step->argument);
}

static const struct word words[] = {
    { PREFIX, WORD_OF_VALUE, .takes_argument = true, .undo = undo },
    { FIELDS_WITH_PREFIX, WORD_JOINS, .takes_argument = true, .undo = undo },
};

const struct transform transform_prefix = { "prefixes", TRANSFORM_WORDS(words), .offer = offer,
                                            .columns = find_in_columns, .fields = find_in_fields };
