/* What transforms ask of columns. survey.c makes them. */
#include "pack/layout/grid.h"

void grid_apply_transforms(struct grid *grid)
{
    const struct transform *transform;
    for (size_t next = 0; (transform = packer_next_transform(grid->packer, &next));)
        if (transform->columns)
            transform->columns(grid);
}

bool group_has_only_constants(const struct column *group)
{
    for (const struct column *column = group->columns;
         column < group->columns + group->column_count; column++)
        if (column->stand_in.name ||
            (!column_is_leaf(column) && !group_has_only_constants(column)) ||
            (!column_is_leaf(column) && column_is_optional(column) &&
             column_has(column, PLACED_CONSTANT)))
            return false;
    return group->rules.length == 0;
}

bool column_is_data(const struct column *column)
{
    return column_is_leaf(column) ||
           (!column_is_optional(column) && group_has_only_constants(column));
}

bool group_has_fixed_column(const struct column *group)
{
    for (uint32_t i = 0; i < group->column_count; i++)
        if (group->columns[i].label.name && column_is_fixed(group->columns + i))
            return true;
    return false;
}

/* An empty object is kept where nothing else would bring it back. */
static void project_column(const struct grid *grid, const struct column *column, size_t row,
                           enum placement placement, struct node *object)
{
    const struct node *const cell = column->cells[row];
    if (!column_is_leaf(column) && cell->type == TOON_OBJECT) {
        const struct node inner = grid_project(grid, column, row, placement);
        if (inner.length > 0 || (placement == PLACED_ROW && column->placement == PLACED_ROW &&
                                 (column_is_optional(column) || !group_has_fixed_column(column))))
            tree_append(grid->tree, object, node_named(column->label.name, inner));
    } else if (column->placement == placement && column->label.name) {
        tree_append(grid->tree, object, node_named(column->label.name, *cell));
    } else if (column->placement == placement) {
        NODE_EACH (rare, cell)
            tree_append(grid->tree, object, *rare);
    }
}

struct node grid_project(const struct grid *grid, const struct column *group, size_t row,
                         enum placement placement)
{
    struct node object = node_of(TOON_OBJECT);
    for (uint32_t i = 0; i < group->column_count; i++)
        if (group->columns[i].cells[row])
            project_column(grid, group->columns + i, row, placement, &object);
    return object;
}

bool column_is_within(const struct column *column, const struct column *group)
{
    while (column && column != group)
        column = column->parent;
    return column != NULL;
}

bool column_has(const struct column *column, enum placement placement)
{
    for (uint32_t i = 0; i < column->column_count; i++)
        if (column_has(column->columns + i, placement))
            return true;
    return column_is_leaf(column) && column->placement == placement;
}

void column_move(struct column *column, enum placement placement)
{
    column->placement = (uint8_t)placement;
    for (uint32_t i = 0; i < column->column_count; i++)
        column_move(column->columns + i, placement);
}

void column_pin(struct column *column)
{
    column->pinned = true;
    for (uint32_t i = 0; i < column->column_count; i++)
        column_pin(column->columns + i);
}

uint64_t column_tokens(const struct grid *grid, struct column *column)
{
    if (column->tokens > 0 || grid->sampled == 0)
        return column->tokens;
    for (size_t i = 0; i < grid->sampled; i++)
        column->tokens += packer_cell_tokens(grid->packer, column->cells[grid_sample(grid, i)]);
    return column->tokens = column->tokens * grid->rows / grid->sampled;
}

uint64_t grid_tokens(const struct grid *grid)
{
    uint64_t tokens = 0;
    COLUMN_EACH (column, grid)
        if (column_is_leaf(column) && column->placement == PLACED_ROW && !column->constant)
            tokens += column_tokens(grid, column);
    return tokens;
}

static bool can_stand_in_path(struct span name)
{
    return name.length > 0 && marker_argument_length(name) == name.length &&
           !span_find(name, '.') && !span_find(name, '<') && !span_find(name, '>');
}

struct span column_path(const struct grid *grid, const struct column *group,
                        const struct column *column)
{
    struct span parts[2 * (PACK_MAX_LEVELS + 1)];
    size_t first = COUNT_OF(parts);
    for (; column != group; column = column->parent) {
        if (!column->label.name || !can_stand_in_path(name_text(column->label.name)))
            return span_of("");
        parts[--first] = name_text(column->label.name);
        parts[--first] = span_of(column->parent == group ? "" : ".");
    }
    const struct node path = tree_join(grid->tree, parts + first, COUNT_OF(parts) - first);
    return node_text(&path);
}

struct span column_reference(const struct grid *grid, const struct column *from,
                             const struct column *to)
{
    const struct column *common = from->parent, *first = to;
    while (!column_is_within(to->parent, common))
        common = common->parent;
    while (first->parent != common)
        first = first->parent;
    for (const struct column *group = from->parent; group != common; group = group->parent)
        for (uint32_t i = 0; i < group->column_count; i++)
            if (!group->columns[i].label.name || group->columns[i].label.name == first->label.name)
                return span_of("");
    return column_path(grid, common, to);
}
