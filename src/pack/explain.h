/* Why plain TOON cannot write an array of records as a table. */
#ifndef PACK_EXPLAIN_H
#define PACK_EXPLAIN_H

#include "tree/tree.h"

/* Gives the listener a finding for each of the first few such arrays. */
void explain_arrays(struct tree *tree, const struct node *data,
                    const struct toon_listener *listener);

#endif
