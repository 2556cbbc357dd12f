/* What other transforms need to leave a column only its exceptions. */
#ifndef PACK_TRANSFORMS_DEFAULT_H
#define PACK_TRANSFORMS_DEFAULT_H

#include "pack/layout/grid.h"

#define WORD_DEFAULTS "defaults"

/* The marker on the column, and the line that gives its default. */
enum { TOKENS_A_DEFAULT = 14 };

static inline bool default_is_allowed(const struct grid *grid, const struct column *column)
{
    return (grid->style == GRID_CELLS || grid->style == GRID_LOOSE) && !grid->bare &&
           column_is_untouched(column) && column_is_fixed(column) && !column->pinned;
}

static inline void default_blank(struct column *column, size_t row)
{
    column->cells[row] = NULL;
    column->present--;
    column->tokens = 0;
    column->has_default = true;
}

#endif
