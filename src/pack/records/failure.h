/* Whether a retriever's response says that the search went wrong. */
#ifndef PACK_RECORDS_FAILURE_H
#define PACK_RECORDS_FAILURE_H

#include "tree/tree.h"

/* The field that says so and the start of its value, as in `timed_out: true`. Empty if none does.
 */
struct span failure_of_search(struct tree *tree, struct node *response);

#endif
