/* What puts keys back in their places, after other transforms have moved them. */
#ifndef PACK_TRANSFORMS_ORDER_H
#define PACK_TRANSFORMS_ORDER_H

#include "pack/layout/fields.h"
#include "pack/layout/grid.h"

/* About what the shortest such line takes. */
enum { TOKENS_AN_ORDER = 9 };

/* Adds a rule to each group whose fields would come back out of order. It must follow every other
 * change to the grid. False if no rule can say where some field belongs. */
bool order_rows(struct grid *grid);

/* The field that an object must end with, given where its fields are now written. It has no tokens
 * if none is needed. */
struct draft order_fields(const struct fields *fields);

#endif
