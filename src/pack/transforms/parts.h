/* What other transforms need to write an array as several. */
#ifndef PACK_TRANSFORMS_PARTS_H
#define PACK_TRANSFORMS_PARTS_H

#include "pack/layout/packer.h"

/* The place of the list of parts that stands for the candidates's value. */
struct place parts_place(const struct candidates *candidates);

/* Whether an array at the place may be cut. */
bool parts_are_allowed(const struct candidates *candidates);

static inline struct node part_of(const struct node *array, size_t start, size_t end)
{
    return (struct node){ .items = array->items + start,
                          .length = (uint32_t)(end - start),
                          .type = TOON_ARRAY };
}

#endif
