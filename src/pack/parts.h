/* Cutting a long array into runs that make better tables than the whole. */
#ifndef PACK_PARTS_H
#define PACK_PARTS_H

#include "pack/grid.h"

/* Each returns an array of arrays of references, or NULL if no cut promises a saving. */

/* Where a column's value changes, so that each part can state it once. `tokens` is what the whole
 * table takes. */
cJSON *parts_by_value(const struct grid *grid, uint64_t tokens, struct page *page);

/* Around a few elements that are not objects, and would spoil the table. */
cJSON *parts_by_kind(const cJSON *array, struct toon_error *error);

#endif
