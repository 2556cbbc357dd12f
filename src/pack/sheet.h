/* Writing a grid as a TOON table, in the style that takes the fewest tokens. */
#ifndef PACK_SHEET_H
#define PACK_SHEET_H

#include "pack/grid.h"

#define PACK_DELIMITERS ",|\t"

struct sheet {
    const struct grid *grid;
    struct page *page;
    struct spot spot;
    bool without_constants;
    char delimiter;
    bool spells_nulls; /* in single columns; a group has only empty cells to say it with */
    size_t lead;       /* the column that is moved to the front */
};

/* The tokens of the table, from its header and a sample of its rows. */
uint64_t sheet_estimate(const struct sheet *sheet);

/* Chooses the delimiter, the way of nulls and, if it may reorder, the lead. */
void sheet_tune(struct sheet *sheet, bool may_reorder);
void sheet_write(const struct sheet *sheet);

#endif
