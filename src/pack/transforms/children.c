/* `lines (=rows of sku,qty)`: arrays of records inside a table's rows, under one list of names.
 * A cell is `[["a1",2],["b7",1]]`, or with one name, `["a1","b7"]`. `at{x,y}` names a group and
 * `tags[id,name]` child rows of the child rows. After `...` each row may end with an object of
 * the fields that not all have. What the children share goes ahead of the table. */
#include "pack/layout/survey.h"
#include "pack/transforms/order.h"
#include "pack/transforms/shared.h"
#include "pack/unpack/restore.h"

#define ROWS_OF "rows of "
#define AND_OTHERS "..."
#define PUNCTUATION ",{}[]"

enum {
    TOKENS_A_MARKER = 6,
    MANY_CHILDREN = 256, /* too many to count, and sure to save their keys */
    /* Values are found by counting, which is only worth asking of a reader for short rows, and
     * for rows inside rows only if there are many. */
    MOST_POSITIONS = 8,
    FEWEST_CHILDREN = 4,
    FEWEST_GRANDCHILDREN = 32,
    DEEPEST_NAMES = 4 * PACK_MAX_LEVELS,
};

static bool can_be_listed(const struct name *name)
{
    const struct span text = name ? name_text(name) : span_of("");
    for (size_t i = 0; i < text.length; i++)
        if (strchr(PUNCTUATION, text.text[i]))
            return false;
    return text.length > 0 && marker_argument_length(text) == text.length &&
           !span_is(text, AND_OTHERS);
}

static bool can_have_position(const struct column *column)
{
    for (; column->parent; column = column->parent)
        if (!can_be_listed(column->label.name) || !column_is_fixed(column) ||
            (!column_is_leaf(column) && column_is_optional(column)))
            return false;
    return true;
}

static bool add_text(struct buffer *buffer, struct span text)
{
    return buffer_append(buffer, text.text, text.length);
}

static bool list_names(const struct column *group, struct buffer *names)
{
    const char *before = "";
    for (const struct column *column = group->columns;
         column < group->columns + group->column_count; column++) {
        if (!column_has(column, PLACED_POSITION))
            continue;
        if (!add_text(names, span_of(before)) || !add_text(names, name_text(column->label.name)))
            return false;
        before = ",";
        if (!column_is_leaf(column) &&
            !(add_text(names, span_of("{")) && list_names(column, names) &&
              add_text(names, span_of("}"))))
            return false;
        if (column->label.words &&
            !(add_text(names, span_of("[")) &&
              add_text(names, span_of(column->label.words + strlen(ROWS_OF))) &&
              add_text(names, span_of("]"))))
            return false;
    }
    return true;
}

/* The children of one column, as a grid of their own. */
struct child_grid {
    struct grid grid;
    size_t positions;
    bool has_others;
};

static struct node child_row(const struct child_grid *child_rows, size_t row)
{
    const struct grid *const grid = &child_rows->grid;
    const struct node others = child_rows->has_others
                                   ? grid_project(grid, &grid->records, row, PLACED_ROW)
                                   : node_of(TOON_OBJECT);
    const bool single = child_rows->positions == 1 && !child_rows->has_others;
    struct node values = node_of(TOON_ARRAY);
    if (child_rows->positions == 0 ||
        (!single && !tree_container(grid->tree, TOON_ARRAY,
                                    child_rows->positions + child_rows->has_others, &values)))
        return others;
    COLUMN_EACH (column, grid) {
        if (column->placement == PLACED_POSITION && single)
            return *column->cells[row];
        if (column->placement == PLACED_POSITION)
            node_add(&values, *column->cells[row]);
    }
    if (others.length > 0)
        node_add(&values, others);
    return values;
}

/* All the objects in the column's arrays. Empty unless those hold nothing else. */
static struct node gather_children(const struct grid *grid, const struct column *column)
{
    struct node children = node_of(TOON_ARRAY);
    size_t count = 0;
    for (size_t row = 0; row < grid->rows; row++) {
        if (!node_is(column->cells[row], TOON_ARRAY))
            continue;
        NODE_EACH (child, column->cells[row])
            if (child->type != TOON_OBJECT)
                return children;
        count += column->cells[row]->length;
    }
    if (count > 1 && tree_container(grid->tree, TOON_ARRAY, count, &children))
        for (size_t row = 0; row < grid->rows; row++)
            if (node_is(column->cells[row], TOON_ARRAY))
                NODE_EACH (child, column->cells[row])
                    node_add(&children, *child);
    return children;
}

static const struct node **respell_cells(const struct grid *grid, const struct column *column,
                                         const struct child_grid *child_rows)
{
    const struct node **const cells = tree_allocate(grid->tree, grid->rows, sizeof(struct node *));
    struct node *const arrays = tree_allocate(grid->tree, grid->rows, sizeof *arrays);
    for (size_t row = 0, child = 0; row < grid->rows && !tree_failed(grid->tree); row++) {
        const struct node *const cell = cells[row] = column->cells[row];
        if (!node_is(cell, TOON_ARRAY) ||
            !tree_container(grid->tree, TOON_ARRAY, cell->length, arrays + row))
            continue;
        while (arrays[row].length < cell->length)
            node_add(arrays + row, child_row(child_rows, child++));
        cells[row] = arrays + row;
    }
    return cells;
}

static struct label label_for(const struct grid *grid, const struct column *column,
                              const struct child_grid *child_rows)
{
    struct buffer names = { 0 };
    if (child_rows->positions == 0)
        return column->label;
    if (!list_names(&child_rows->grid.records, &names) ||
        (child_rows->has_others && !add_text(&names, span_of("," AND_OTHERS))))
        error_memory(grid->tree->error);
    const struct label label =
        label_add(grid->tree, column->label, ROWS_OF, (struct span){ names.bytes, names.length });
    buffer_free(&names);
    return label;
}

static bool try_child_rows(const struct grid *grid, struct column *column)
{
    const struct node children = gather_children(grid, column);
    struct child_grid *const child_rows =
        children.length > 0 ? tree_allocate(grid->tree, 1, sizeof *child_rows) : NULL;
    struct place place = place_inside(grid->place, column->label);
    place.level++;
    if (!child_rows ||
        !survey_records(&child_rows->grid, grid->packer, &children, place, GRID_POSITIONS))
        return false;
    child_rows->grid.bare = grid->bare;
    if (children.length < (grid->style == GRID_CELLS ? FEWEST_CHILDREN : FEWEST_GRANDCHILDREN))
        child_rows->grid.style = GRID_ITEMS;
    grid_apply_transforms(&child_rows->grid);
    if (!order_rows(&child_rows->grid))
        return false;
    COLUMN_EACH (child, &child_rows->grid) {
        child_rows->positions += child->placement == PLACED_POSITION;
        child_rows->has_others |=
            child->placement == PLACED_ROW && (column_is_leaf(child) || column_is_optional(child));
    }
    struct column changed = *column;
    changed.label = label_for(grid, column, child_rows);
    changed.cells = respell_cells(grid, column, child_rows);
    changed.tokens = 0;
    changed.respelled = true;
    const struct draft block =
        shared_block(&child_rows->grid, (struct label){ column->label.name, WORD_IN_EVERY_ITEM });
    if (tree_failed(grid->tree))
        return false;
    const uint64_t cost =
        block.tokens + TOKENS_A_MARKER +
        packer_count(grid->packer, span_of(changed.label.words ? changed.label.words : ""));
    if ((children.length < MANY_CHILDREN || child_rows->positions == 0) &&
        column_tokens(grid, &changed) + cost >= column_tokens(grid, column))
        return false;
    if (block.node.length > 0)
        changed.stand_in = block.node;
    *column = changed;
    return true;
}

static void find_children(struct grid *grid)
{
    size_t leaves = 0;
    COLUMN_EACH (column, grid)
        leaves += column_is_untouched(column) && can_have_position(column);
    if (grid->style == GRID_POSITIONS && leaves > MOST_POSITIONS)
        grid->style = GRID_ITEMS;
    COLUMN_EACH (column, grid) {
        const bool placed = grid->style == GRID_POSITIONS && column_is_untouched(column) &&
                            can_have_position(column);
        if ((placed || (grid->style == GRID_CELLS && column_is_untouched(column))) &&
            grid->place.level < PACK_MAX_LEVELS) {
            const struct tree_mark mark = tree_mark(grid->tree);
            const uint64_t tokens = column->tokens;
            if (!try_child_rows(grid, column)) {
                column->tokens = tokens;
                tree_release(grid->tree, mark);
            }
        }
        if (placed)
            column->placement = PLACED_POSITION;
    }
}

/* The names of a marker as a row to be filled in: a group is an object, child rows are an array
 * of their own names, AND_OTHERS is true, and any other name is null. */
static bool parse_names(struct tree *tree, struct span *text, struct node *names, unsigned depth)
{
    for (; depth < DEEPEST_NAMES; *text = span_inside(*text, 1, 0)) {
        struct span name = { text->text, 0 };
        while (name.length < text->length && !strchr(PUNCTUATION, name.text[name.length]))
            name.length++;
        *text = span_inside(*text, name.length, 0);
        const bool others = span_is(name, AND_OTHERS);
        struct node field = node_of(others ? TOON_TRUE : TOON_NULL);
        if (!others && (span_starts(*text, "{") || span_starts(*text, "["))) {
            const bool group = *text->text == '{';
            field = node_of(group ? TOON_OBJECT : TOON_ARRAY);
            *text = span_inside(*text, 1, 0);
            if (!parse_names(tree, text, &field, depth + 1) ||
                !span_starts(*text, group ? "}" : "]"))
                return false;
            *text = span_inside(*text, 1, 0);
        }
        field.name = tree_name(tree, name);
        if (name.length == 0 || !tree_append(tree, names, field))
            return false;
        if (!span_starts(*text, ","))
            return (!others || (names->type == TOON_ARRAY && names->length > 1)) &&
                   !restore_repeat(names);
        if (others)
            break;
    }
    return false;
}

static bool unfold(struct restorer *restorer, const struct node *names, struct node *cell);

/* Takes the values for the names off the front of `values`. */
static bool fill(struct restorer *restorer, const struct node *names, struct node *values,
                 struct node *object)
{
    if (!restore_charge(restorer, NODE_WEIGHT * (uint64_t)names->length) ||
        !tree_container(restorer->tree, TOON_OBJECT, names->length, object))
        return false;
    NODE_EACH (name, names) {
        struct node field;
        if (name->type == TOON_TRUE)
            break;
        if (name->type == TOON_OBJECT ? !fill(restorer, name, values, &field) : values->length == 0)
            return false;
        if (name->type != TOON_OBJECT) {
            field = *values->items++;
            values->length--;
        }
        if (name->type == TOON_ARRAY && !unfold(restorer, name, &field))
            return false;
        node_add(object, node_named(name->name, field));
    }
    return true;
}

static bool is_one_name(const struct node *names)
{
    return names->length == 1 && (names->items->type != TOON_OBJECT || is_one_name(names->items));
}

static bool unfold(struct restorer *restorer, const struct node *names, struct node *cell)
{
    struct node records;
    if (cell->type != TOON_ARRAY)
        return true;
    if (!tree_container(restorer->tree, TOON_ARRAY, cell->length, &records))
        return false;
    const bool has_others = names->items[names->length - 1].type == TOON_TRUE;
    NODE_EACH (row, cell) {
        struct node values = is_one_name(names) ? (struct node){ .items = row, .length = 1 } : *row;
        struct node record;
        if ((!is_one_name(names) && row->type != TOON_ARRAY) ||
            !fill(restorer, names, &values, &record))
            return false;
        if (values.length > 0 &&
            (!has_others || values.length > 1 || values.items->type != TOON_OBJECT ||
             !restore_merge(restorer, values.items, &record, BOTH_IS_AN_ERROR)))
            return false;
        node_add(&records, record);
    }
    *cell = node_named(cell->name, records);
    return true;
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    struct node *const names = step->cache;
    struct span text = step->argument;
    if (names->length == 0) {
        *names = node_of(TOON_ARRAY);
        if (!parse_names(restorer->tree, &text, names, 0) || text.length > 0)
            return restore_refuse(restorer, member, "does not list the names of its rows properly");
    }
    return unfold(restorer, names, member) ||
           (restorer->allowance > 0 &&
            restore_refuse(restorer, member, "has a row that does not fit its names"));
}

static const struct word words[] = {
    { ROWS_OF, WORD_NAMED, .takes_argument = true, .undo = undo },
};

const struct transform transform_children = { "child rows", TRANSFORM_WORDS(words),
                                              .columns = find_children };
