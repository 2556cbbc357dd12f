/* The names that some objects have, in one order that agrees with each object's own. */
#ifndef PACK_LAYOUT_NAME_ORDER_H
#define PACK_LAYOUT_NAME_ORDER_H

#include "tree/tree.h"

struct name_order_name {
    struct name *name;
    uint32_t present;  /* objects that have it */
    uint32_t position; /* in the order */
    struct {
        uint32_t first, count;
    } edges[2]; /* to the names that follow it, and to those that precede it */
};

/* While it is open, a name's slot is its index in `names`. The first of them is no name, and
 * precedes all. */
struct name_order {
    struct name_order_name *names;
    size_t count, capacity;
    struct name_order_edge *edges;
    size_t edge_count, edge_capacity;
    uint32_t *order; /* count - 1 indexes */
    /* The positions of the names that are better written with each value than given a column: the
     * rare ones, and those on whose order the objects disagree. In each object they are adjacent.
     */
    size_t others_start, others_end;
    bool orders_differ;
};

/* Any of the objects may be NULL. A column's header costs `header_tokens` more if it has blanks.
 * False if memory ran out, or if the columns would be too sparse for their size to be linear in the
 * objects'. It needs closing either way. */
bool name_order_open(struct name_order *name_order, const struct node *const *objects, size_t rows,
                     uint8_t header_tokens, struct toon_error *error);
void name_order_close(struct name_order *name_order);

#endif
