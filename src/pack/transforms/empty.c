/* `size (=absent if empty)`, `(=null if empty)`, `(=default if empty)`: what a blank cell means,
 * so that records with gaps still make a table. */
#include "pack/layout/grid.h"
#include "pack/unpack/restore.h"

#define ABSENT "absent if empty"
#define NULLS "null if empty"
#define DEFAULT "default if empty"

enum { MANY_NULLS = 10 }; /* each saves a token at most, and the marker takes six or seven */

static bool pays_for_nulls(const struct grid *grid, const struct column *column)
{
    size_t nulls = 0;
    for (size_t row = 0; row < grid->rows; row++) {
        if (node_is_empty_string(column->cells[row]))
            return false;
        nulls += node_is(column->cells[row], TOON_NULL);
    }
    return nulls >= MANY_NULLS && !grid->keeps_nulls;
}

static const char *word_for(const struct grid *grid, struct column *column)
{
    if (!column_is_fixed(column))
        return column->has_default ? DEFAULT : ABSENT;
    if (!column_is_leaf(column))
        return column_is_optional(column) ? NULLS : NULL;
    column->blank_nulls = pays_for_nulls(grid, column);
    return column->blank_nulls ? NULLS : NULL;
}

static void mark_columns(struct grid *grid)
{
    COLUMN_EACH (column, grid) {
        const bool written =
            grid->style == GRID_CELLS && column->label.name && column->placement == PLACED_ROW;
        const char *const word = written ? word_for(grid, column) : NULL;
        if (word)
            column->label = label_add(grid->tree, column->label, word, span_of(""));
    }
}

/* A cell with nothing in it, or a group of such cells. */
static bool is_empty(const struct node *node)
{
    if (node->type != TOON_OBJECT || node->length == 0)
        return node_is_empty_string(node);
    NODE_EACH (member, node)
        if (!is_empty(member))
            return false;
    return true;
}

static enum undone undo_absent(struct restorer *restorer, struct node *member,
                               const struct marker_step *step)
{
    (void)restorer, (void)step;
    return is_empty(member) ? UNDO_GONE : UNDO_DONE;
}

static enum undone undo_null(struct restorer *restorer, struct node *member,
                             const struct marker_step *step)
{
    (void)restorer, (void)step;
    if (is_empty(member))
        *member = node_named(member->name, node_of(TOON_NULL));
    return UNDO_DONE;
}

static const struct word words[] = {
    { ABSENT, WORD_NAMED | WORD_INNER, .early = true, .undo = undo_absent },
    { DEFAULT, WORD_NAMED | WORD_INNER, .early = true, .undo = undo_absent },
    { NULLS, WORD_NAMED | WORD_INNER, .early = true, .undo = undo_null },
};

const struct transform transform_empty = { "empty cells", TRANSFORM_WORDS(words),
                                           .columns = mark_columns };
