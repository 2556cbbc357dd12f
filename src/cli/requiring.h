/* toon-decode's --require. */
#ifndef CLI_REQUIRING_H
#define CLI_REQUIRING_H

#include "tree/tape.h"

/* Reads optarg as its value, and exits if it is not one. */
const char *option_required_fields(void);

/* Whether the root, or one of its fields, is a table whose rows have all the `names`. If
 * `respelled` is there, a name in another case takes the required spelling, and sets it. */
bool meets_requirement(struct tape *tape, const struct node *root, const char *names,
                       bool *respelled);

#endif
