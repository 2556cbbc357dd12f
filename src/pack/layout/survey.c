#include "pack/layout/survey.h"

#include "pack/layout/name_order.h"

enum { LONGEST_COLUMN_NAME = 1024, TOKENS_FOR_BLANKS = 7 };

/* The other fields share the column of the first of them. */
static size_t column_index(const struct name_order *name_order, size_t position)
{
    if (position < name_order->others_start || name_order->others_end == name_order->others_start)
        return position;
    return position < name_order->others_end
               ? name_order->others_start
               : position + 1 - (name_order->others_end - name_order->others_start);
}

static bool add_columns(const struct grid *grid, struct column *group,
                        const struct name_order *name_order)
{
    const size_t names = name_order->count - 1;
    if (names == name_order->others_end - name_order->others_start)
        return false;
    const size_t count = column_index(name_order, names - 1) + 1;
    struct column *const columns = tree_allocate(grid->tree, count, sizeof *columns);
    if (!columns)
        return false;
    for (size_t at = 0; at < names; at++) {
        struct name *const name = name_order->names[name_order->order[at]].name;
        if (name->key.length > LONGEST_COLUMN_NAME)
            return false;
        if (at < name_order->others_start || at >= name_order->others_end)
            columns[column_index(name_order, at)].label.name = name;
    }
    for (size_t i = 0; i < count; i++) {
        columns[i].parent = group;
        columns[i].rules = node_of(TOON_OBJECT);
        if (!(columns[i].cells = tree_allocate(grid->tree, grid->rows, sizeof(struct node *))))
            return false;
    }
    group->columns = columns;
    group->column_count = (uint32_t)count;
    return true;
}

static bool fill_row(const struct grid *grid, const struct column *group,
                     const struct name_order *name_order, size_t row)
{
    struct node *others = NULL;
    NODE_EACH (field, group->cells[row]) {
        struct column *const column =
            group->columns +
            column_index(name_order, name_order->names[field->name->slot].position);
        column->present += !column->cells[row];
        if (LIKELY(column->label.name)) {
            column->objects += field->type == TOON_OBJECT;
            column->cells[row] = field;
            continue;
        }
        if (!others && !(others = tree_allocate(grid->tree, 1, sizeof *others)))
            return false;
        *others = (struct node){ .items = field - others->length,
                                 .length = others->length + 1,
                                 .type = TOON_OBJECT };
        column->cells[row] = others;
    }
    return true;
}

static bool may_look_empty(const struct node *cell)
{
    return !cell || cell->type == TOON_NULL || node_is_empty_string(cell);
}

static bool row_may_look_empty(const struct column *column, size_t row)
{
    for (uint32_t i = 0; i < column->column_count; i++)
        if (!row_may_look_empty(column->columns + i, row))
            return false;
    return !column_is_leaf(column) || may_look_empty(column->cells[row]);
}

/* The shortest leaf that has something in every row of its group, and if possible varies. */
static struct column *find_anchor(const struct grid *grid, struct column *group, uint64_t *least)
{
    struct column *anchor = NULL;
    for (struct column *column = group->columns; column < group->columns + group->column_count;
         column++) {
        if (!column_is_leaf(column)) {
            struct column *const inner =
                column_is_optional(column) ? NULL : find_anchor(grid, column, least);
            anchor = inner ? inner : anchor;
            continue;
        }
        uint64_t size = column->constant ? UINT32_MAX : 0;
        uint32_t filled = 0;
        for (size_t row = 0; row < grid->rows; row++) {
            filled += !may_look_empty(column->cells[row]);
            size += column->cells[row] ? node_size(column->cells[row], SHORT_TEXT) : 0;
        }
        if (filled == group->objects && size < *least) {
            *least = size;
            anchor = column;
        }
    }
    return anchor;
}

static void pin_inside(struct column *group)
{
    for (uint32_t i = 0; i < group->column_count; i++)
        column_pin(group->columns + i);
}

/* A group of empty cells means that it is absent or null, so where it is not, a cell must show
 * that. False if none can. */
static bool anchor_group(const struct grid *grid, struct column *group)
{
    struct column *anchor = find_anchor(grid, group, &(uint64_t){ UINT64_MAX });
    for (size_t row = 0; !anchor && row < grid->rows; row++)
        if (node_is(group->cells[row], TOON_OBJECT) && row_may_look_empty(group, row))
            return false;
    if (!anchor)
        pin_inside(group);
    for (; anchor && anchor != group; anchor = anchor->parent)
        anchor->pinned = true;
    return true;
}

static bool split_group(struct grid *grid, struct column *group, unsigned depth);

static void classify(struct grid *grid, struct column *column, unsigned depth)
{
    uint32_t nulls = 0;
    for (size_t row = 0; column->objects > 0 && row < grid->rows; row++)
        nulls += node_is(column->cells[row], TOON_NULL);
    if (column->objects > 0 && column->objects + nulls == column->present &&
        (nulls == 0 || column_is_fixed(column)) && depth < PACK_MAX_LEVELS &&
        split_group(grid, column, depth + 1) &&
        (grid->style != GRID_CELLS || !column_is_optional(column) || anchor_group(grid, column)))
        return;
    column->column_count = 0;
    const struct node *first = NULL;
    column->constant = column_is_fixed(column) && column->present > 1;
    for (size_t row = 0; column->constant && row < grid->rows; row++) {
        first = first ? first : column->cells[row];
        column->constant = !column->cells[row] || nodes_equal(first, column->cells[row]);
    }
}

/* An order cannot name the other fields, so what they follow stays in the rows. */
static void pin_before_others(struct column *group)
{
    uint32_t others = 0;
    while (others < group->column_count && group->columns[others].label.name)
        others++;
    for (uint32_t i = others < group->column_count ? others : 0; i-- > 0;) {
        column_pin(group->columns + i);
        if (column_is_fixed(group->columns + i))
            break;
    }
}

static bool split_group(struct grid *grid, struct column *group, unsigned depth)
{
    struct name_order name_order;
    bool split =
        name_order_open(&name_order, group->cells, grid->rows,
                        grid->style == GRID_CELLS ? TOKENS_FOR_BLANKS : 0, grid->tree->error) &&
        add_columns(grid, group, &name_order);
    for (size_t row = 0; split && row < grid->rows; row++)
        split = !group->cells[row] || fill_row(grid, group, &name_order, row);
    grid->orders_differ |= name_order.orders_differ && !group->parent;
    name_order_close(&name_order);
    for (uint32_t i = 0; split && i < group->column_count; i++)
        if (group->columns[i].label.name)
            classify(grid, group->columns + i, depth);
    if (split)
        pin_before_others(group);
    /* Only its own columns can say that an empty object is there. */
    if (split && group->parent && !group_has_fixed_column(group))
        pin_inside(group);
    return split && !tree_failed(grid->tree);
}

/* Returns the last column. */
static struct column *link_columns(struct column *group)
{
    struct column *last = group;
    for (uint32_t i = 0; i < group->column_count; i++)
        last = link_columns(last->next = group->columns + i);
    return last;
}

bool survey_records(struct grid *grid, struct packer *packer, const struct node *records,
                    struct place place, enum grid_style style)
{
    const uint32_t rows = records->length;
    *grid = (struct grid){
        .packer = packer,
        .tree = packer->tree,
        .place = place,
        .records = { .present = rows, .objects = rows, .rules = node_of(TOON_OBJECT) },
        .rows = rows,
        .sampled = rows < SAMPLE_ITEMS ? rows : SAMPLE_ITEMS,
        .style = style,
        .partial = records->type == TOON_OBJECT ? place.partial : place.partial_items,
    };
    NODE_EACH (record, records)
        if (record->type != TOON_OBJECT)
            return false;
    if (!(grid->records.cells = tree_allocate(grid->tree, rows, sizeof(struct node *))))
        return false;
    for (size_t row = 0; row < rows; row++)
        grid->records.cells[row] = records->items + row;
    if (!split_group(grid, &grid->records, 0))
        return false;
    link_columns(&grid->records);
    COLUMN_EACH (column, grid)
        grid->column_count++;
    return true;
}
