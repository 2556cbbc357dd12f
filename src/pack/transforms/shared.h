/* The block that stands ahead of a table's rows, which other transforms add their rules to. */
#ifndef PACK_TRANSFORMS_SHARED_H
#define PACK_TRANSFORMS_SHARED_H

#include "pack/layout/grid.h"

#define WORD_IN_EVERY_ROW "in every row"
#define WORD_IN_EVERY_ITEM "in every item"
#define WORD_ROWS "rows"

/* States something about a group ahead of the rows. */
void shared_add_rule(const struct grid *grid, struct column *group, const struct node *value,
                     struct label label, bool holds_text);

/* The constants and rules of all the columns. Its node is empty if there are none. */
struct draft shared_block(const struct grid *grid, struct label label);

#endif
