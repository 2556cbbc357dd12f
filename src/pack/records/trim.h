/* Making values shorter, in place. */
#ifndef PACK_RECORDS_TRIM_H
#define PACK_RECORDS_TRIM_H

#include "tree/tree.h"

/* A string that has more keeps those, and ends with "...". */
void trim_string(struct tree *tree, struct node *string, uint64_t characters);

/* Rounds each number in `node` as decimal text, halves away from zero. */
void trim_numbers(struct tree *tree, struct node *node, uint16_t decimals);

/* The same to so many significant digits, but never left of the point. */
void trim_to_digits(struct tree *tree, struct node *number, uint8_t digits);

#endif
