/* `(=in every row)` beside `(=rows)`: fields that are the same in all records, stated once. Inside
 * it, `name (=where present)` is about an object that only some rows have, and
 * `name (=in every item)` about the objects in an array of theirs. */
#include "pack/transforms/shared.h"

#include "pack/layout/layout.h"
#include "pack/transforms/order.h"
#include "pack/unpack/restore.h"

#define WHERE_PRESENT "where present"

enum { TOKENS_A_LINE = 2, TOKENS_A_NAME = 2 };

static bool is_constant(const struct column *column)
{
    for (uint32_t i = 0; i < column->column_count; i++)
        if (!is_constant(column->columns + i))
            return false;
    return column_is_leaf(column)
               ? column_is_untouched(column) && column->constant && !column->pinned
               : !column_is_optional(column);
}

/* What it saves to state a constant once. Outside cells its name goes from each row too. */
static int64_t saving(const struct grid *grid, struct column *column)
{
    const bool named = grid->style == GRID_LOOSE || grid->style == GRID_ITEMS;
    int64_t saved =
        (named ? (int64_t)(column->present - 1) * (TOKENS_A_NAME + 1) : 0) - TOKENS_A_LINE;
    for (uint32_t i = 0; i < column->column_count; i++)
        saved += saving(grid, column->columns + i);
    if (column_is_leaf(column))
        saved += (int64_t)(column_tokens(grid, column) * (column->present - 1) / column->present);
    return saved;
}

/* A run of constants that other fields follow needs two names in an order. Pins the runs that do
 * not pay for those, and all of them if they do not pay for the order itself. */
static void pin_dear_constants(const struct grid *grid, struct column *group)
{
    int64_t total = 0, run = 0;
    uint32_t start = 0;
    bool has_order = false;
    for (uint32_t i = 0; i < group->column_count; i++) {
        struct column *const column = group->columns + i;
        has_order |= column->placement != PLACED_ROW || column->has_default;
        if (is_constant(column)) {
            run += saving(grid, column);
            continue;
        }
        for (uint32_t j = start; run <= 2 * TOKENS_A_NAME && j < i; j++)
            column_pin(group->columns + j);
        total += run > 2 * TOKENS_A_NAME ? run - 2 * TOKENS_A_NAME : 0;
        run = 0;
        start = i + 1;
        pin_dear_constants(grid, column);
    }
    for (uint32_t i = 0; !has_order && total < TOKENS_AN_ORDER && i < start; i++)
        if (is_constant(group->columns + i))
            column_pin(group->columns + i);
}

static void hoist_constants(struct grid *grid)
{
    if (grid->bare || grid->style == GRID_SINGLE)
        return;
    pin_dear_constants(grid, &grid->records);
    struct column *smallest = NULL;
    uint64_t least = UINT64_MAX;
    COLUMN_EACH (column, grid) {
        if (!column_is_untouched(column) || !column->constant || column->pinned)
            continue;
        column->placement = PLACED_CONSTANT;
        const uint64_t size = column->cells[0] ? node_size(column->cells[0], least) : UINT32_MAX;
        smallest = size < least ? column : smallest;
        least = size < least ? size : least;
    }
    if (smallest && !column_has(&grid->records, PLACED_ROW)) /* a row needs a cell */
        smallest->placement = PLACED_ROW;
}

void shared_add_rule(const struct grid *grid, struct column *group, const struct node *value,
                     struct label label, bool holds_text)
{
    struct place place = place_inside(grid->place, label);
    place.level++;
    place.partial = true;
    place.holds_text = holds_text;
    if (!tree_failed(grid->tree))
        tree_append(grid->tree, &group->rules, layout_value(grid->packer, value, place).node);
}

static struct node constants_of(const struct grid *grid, const struct column *group)
{
    struct node constants = node_of(TOON_OBJECT);
    size_t row = 0;
    while (!node_is(group->cells[row], TOON_OBJECT))
        row++;
    for (const struct column *column = group->columns;
         column < group->columns + group->column_count; column++) {
        if (!column_is_data(column) || !column_has(column, PLACED_CONSTANT))
            continue;
        const struct node value = column_is_leaf(column)
                                      ? *column->cells[row]
                                      : grid_project(grid, column, row, PLACED_CONSTANT);
        tree_append(grid->tree, &constants, node_named(column->label.name, value));
    }
    return constants;
}

static struct node block_of(const struct grid *grid, const struct column *group, struct place place)
{
    struct packer *const packer = grid->packer;
    const struct node constants = constants_of(grid, group);
    if (constants.length > 0 && group_has_only_constants(group))
        return layout_value(packer, &constants, place).node;
    struct node block = layout_members(packer, &constants, place).node;
    for (const struct column *column = group->columns;
         column < group->columns + group->column_count; column++) {
        if (column->stand_in.name)
            tree_append(grid->tree, &block, column->stand_in);
        if (column_is_data(column) || column->placement != PLACED_ROW)
            continue;
        const struct label label = { column->label.name,
                                     column_is_optional(column) ? WHERE_PRESENT : NULL };
        const struct node inner = block_of(grid, column, place_inside(place, label));
        if (inner.length > 0)
            tree_append(grid->tree, &block, inner);
    }
    NODE_EACH (rule, &group->rules)
        tree_append(grid->tree, &block, *rule);
    return block;
}

struct draft shared_block(const struct grid *grid, struct label label)
{
    struct place place = place_inside(grid->place, label);
    place.partial = true;
    const struct node block =
        tree_failed(grid->tree) ? node_of(TOON_OBJECT) : block_of(grid, &grid->records, place);
    if (block.length == 0)
        return (struct draft){ block, 0, 0 };
    return packer_weigh(grid->packer, block, place);
}

static enum undone undo_rows(struct restorer *restorer, struct node *member,
                             const struct marker_step *step)
{
    bool table = node_is_container(member);
    NODE_EACH (row, member)
        table &= row->type == TOON_OBJECT && !row->pending;
    return table ? restore_later(restorer, member, step)
                 : restore_refuse(restorer, member, "is not a table");
}

/* What every row is sure to gain. */
static uint64_t size_of_constants(const struct node *block, uint64_t limit)
{
    uint64_t size = 0;
    NODE_EACH (field, block)
        if (!field->pending && size < limit)
            size += field->type == TOON_OBJECT ? size_of_constants(field, limit - size)
                                               : node_size(field, limit - size);
    return size;
}

static bool share_with_each(struct restorer *restorer, const struct node *block, struct node *rows)
{
    if (rows->length > 0 &&
        size_of_constants(block, restorer->allowance) > restorer->allowance / rows->length)
        return restore_charge(restorer, UINT64_MAX);
    NODE_EACH (row, rows)
        if (row->type == TOON_OBJECT && !restore_merge(restorer, block, row, BOTH_IS_AN_ERROR))
            return false;
    return true;
}

static bool is_word(const struct node *member, const char *word)
{
    return member->pending && strcmp(word_of_number(member->pending)->text, word) == 0;
}

static bool close_table(struct restorer *restorer, struct node *wrapper, const struct node *member)
{
    const struct node *rows = NULL, *block = NULL;
    NODE_EACH (other, wrapper) {
        rows = is_word(other, WORD_ROWS) ? other : rows;
        block = is_word(other, WORD_IN_EVERY_ROW) ? other : block;
    }
    if (!rows)
        return restore_refuse(restorer, member, "has no (=rows) beside it");
    if (wrapper->length > 1U + (block != NULL))
        return restore_refuse(restorer, rows, "has other keys beside it");
    *wrapper = node_named(wrapper->name, *rows);
    wrapper->pending = 0;
    return !block || share_with_each(restorer, block, wrapper);
}

static bool share_where_present(struct restorer *restorer, const struct node *block,
                                struct node *own)
{
    return own->type != TOON_OBJECT || restore_merge(restorer, block, own, BOTH_IS_AN_ERROR);
}

static bool share_with_items(struct restorer *restorer, const struct node *block, struct node *own)
{
    struct node copy;
    if (own->type != TOON_ARRAY)
        return true;
    if (!restore_charge(restorer, own->length) ||
        !tree_container(restorer->tree, TOON_ARRAY, own->length, &copy))
        return false;
    NODE_EACH (item, own)
        node_add(&copy, *item);
    own->items = copy.items;
    return share_with_each(restorer, block, own);
}

static const struct word words[] = {
    { WORD_ROWS, WORD_STAYS, .undo = undo_rows, .close = close_table },
    { WORD_IN_EVERY_ROW, WORD_STAYS, .undo = restore_object_later, .close = close_table },
    { WHERE_PRESENT, WORD_NAMED, .undo = restore_object_later, .share = share_where_present },
    { WORD_IN_EVERY_ITEM, WORD_NAMED, .undo = restore_object_later, .share = share_with_items },
};

const struct transform transform_shared = { "constants", TRANSFORM_WORDS(words),
                                            .columns = hoist_constants };
