/* Records as columns: which fields get one, and what its cells hold. */
#ifndef PACK_GRID_H
#define PACK_GRID_H

#include "pack/page.h"

/* Deeper values are written as JSON. This bounds how often a value is counted, and keeps packed
 * TOON within TOON_MAX_DEPTH. */
enum { PACK_MAX_LEVELS = 16 };

struct grid_column {
    const char *name;    /* NULL for the records themselves, and for MARKER_OTHERS */
    const cJSON **cells; /* one a row; NULL where the field is absent */
    size_t present;
    unsigned marker;
    bool constant; /* the same in every row */
    /* A group has columns of its own, and may own the objects that its last one points to. */
    struct grid_column *columns;
    size_t column_count;
    cJSON *others;
};

struct grid {
    struct grid_column records;
    size_t rows;
    bool keyed;
};

/* False if the container's members make no table. It needs freeing either way. Its size is linear
 * in the records', however sparse they are. */
bool grid_survey(struct grid *grid, const cJSON *container, struct page *page);
void grid_free(struct grid *grid);

/* An object of references to the constant columns, or NULL if there are none or no others. */
cJSON *grid_constants(const struct grid *grid, struct toon_error *error);

#endif
