/* `name (=in parts)`: a long array cut into runs that make better tables than the whole,
 * where a field's value or the order of the keys changes, or around a few items that are not
 * records. */
#include "pack/transforms/parts.h"

#include "pack/layout/layout.h"
#include "pack/unpack/restore.h"

#define PARTS "in parts"

enum {
    SHORTEST_MEAN_RUN = 8,
    TOKENS_A_PART = 20,  /* its markers; it also repeats the column names */
    SMALLEST_SHARE = 20, /* one table reads better, so parts must save a twentieth */
    MOST_FIELDS_TRIED = 64,
};

struct place parts_place(const struct candidates *candidates)
{
    return place_marked(candidates->packer, candidates->place, PARTS, span_of(""));
}

bool parts_are_allowed(const struct candidates *candidates)
{
    return candidates->value->type == TOON_ARRAY && !candidates->place.is_part &&
           candidates->place.level < PACK_MAX_LEVELS;
}

/* The record's value for the `field`th field of the first. */
static const struct node *value_of(const struct node *array, size_t row, uint32_t field)
{
    const struct node *const record = array->items + row;
    const struct name *const name = array->items[0].items[field].name;
    if (field < record->length && record->items[field].name == name)
        return record->items + field;
    NODE_EACH (member, record)
        if (member->name == name)
            return member;
    return NULL;
}

enum { BY_KIND = MOST_FIELDS_TRIED, BY_ORDER };

/* Whether the keys that both have stand in different orders. */
static bool orders_differ(const struct node *a, const struct node *b)
{
    bool differ = false;
    uint32_t before = 0;
    for (uint32_t i = 0; i < a->length; i++)
        a->items[i].name->slot = i + 1;
    NODE_EACH (member, b) {
        differ |= member->name->slot > 0 && member->name->slot < before;
        before = member->name->slot > 0 ? member->name->slot : before;
    }
    NODE_EACH (member, a)
        member->name->slot = 0;
    return differ;
}

static bool starts_run(const struct node *array, size_t row, uint32_t field)
{
    if (row == 0)
        return true;
    if (field == BY_KIND)
        return (array->items[row].type == TOON_OBJECT) !=
               (array->items[row - 1].type == TOON_OBJECT);
    if (field == BY_ORDER)
        return orders_differ(array->items + row - 1, array->items + row);
    return !nodes_equal(value_of(array, row - 1, field), value_of(array, row, field));
}

static size_t count_runs(const struct node *array, uint32_t field, size_t most)
{
    size_t runs = 0;
    for (size_t row = 0; row < array->length && runs <= most; row++)
        runs += starts_run(array, row, field);
    return runs;
}

static uint64_t saving(const struct candidates *candidates, uint32_t field)
{
    const struct node *const array = candidates->value;
    const size_t most = array->length / SHORTEST_MEAN_RUN, runs = count_runs(array, field, most);
    if (runs < 2 || runs > most)
        return 0;
    const uint64_t cost = runs * (TOKENS_A_PART + 3 * (uint64_t)array->items[0].length);
    uint64_t saved = 0, cell = 0;
    for (size_t row = 0; row < array->length; row++, saved += cell)
        if (starts_run(array, row, field))
            cell = packer_cell_tokens(candidates->packer, value_of(array, row, field));
    return saved > cost ? saved - cost : 0;
}

/* False if no cut promises a saving. */
static bool choose_cut(const struct candidates *candidates, uint32_t *best)
{
    const struct node *const array = candidates->value;
    size_t objects = 0;
    NODE_EACH (item, array)
        objects += item->type == TOON_OBJECT;
    *best = BY_KIND;
    if (objects < array->length)
        return count_runs(array, BY_KIND, objects) <= objects / SHORTEST_MEAN_RUN;
    if (candidates->orders_differ) {
        const size_t runs = count_runs(array, *best = BY_ORDER, objects / SHORTEST_MEAN_RUN + 1);
        if (runs > 1 && runs <= objects / SHORTEST_MEAN_RUN + 1)
            return true;
        *best = BY_KIND;
    }
    uint64_t most = candidates->best.tokens / SMALLEST_SHARE;
    for (uint32_t field = 0; field < array->items[0].length && field < MOST_FIELDS_TRIED; field++) {
        const uint64_t saved = saving(candidates, field);
        *best = saved > most ? field : *best;
        most = saved > most ? saved : most;
    }
    return *best != BY_KIND;
}

static void offer(struct candidates *candidates)
{
    struct packer *const packer = candidates->packer;
    const struct node *const array = candidates->value;
    uint32_t field;
    if (!parts_are_allowed(candidates) || array->length < 2 * SHORTEST_MEAN_RUN ||
        !choose_cut(candidates, &field))
        return;
    const struct tree_mark mark = tree_mark(packer->tree);
    const struct place place = parts_place(candidates);
    struct place inside = place_inside(place, (struct label){ 0 });
    inside.is_part = true;
    struct draft parts = layout_open(packer, TOON_ARRAY, place);
    for (size_t start = 0, end = 1; start < array->length && parts.tokens < candidates->best.tokens;
         start = end++) {
        while (end < array->length && !starts_run(array, end, field))
            end++;
        const struct node part = part_of(array, start, end);
        layout_add(packer, &parts, layout_value(packer, &part, inside));
    }
    candidates_offer(candidates, parts, mark);
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    (void)step;
    size_t count = 0;
    bool arrays = member->type == TOON_ARRAY;
    NODE_EACH (part, member) {
        arrays &= part->type == TOON_ARRAY;
        count += part->length;
    }
    if (!arrays)
        return restore_refuse(restorer, member, "is not a list of arrays");
    struct node joined;
    if (!restore_charge(restorer, count) ||
        !tree_container(restorer->tree, TOON_ARRAY, count, &joined))
        return UNDO_FAILED;
    NODE_EACH (part, member)
        NODE_EACH (item, part)
            node_add(&joined, *item);
    *member = node_named(member->name, joined);
    return UNDO_DONE;
}

static const struct word words[] = { { PARTS, WORD_OF_VALUE, .undo = undo } };

const struct transform transform_parts = { "parts", TRANSFORM_WORDS(words), .offer = offer };
