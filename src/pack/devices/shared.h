/* The block that stands ahead of a table's rows, which other devices add their rules to. */
#ifndef PACK_DEVICES_SHARED_H
#define PACK_DEVICES_SHARED_H

#include "pack/grid.h"

#define WORD_IN_EVERY_ROW "in every row"
#define WORD_IN_EVERY_ITEM "in every item"
#define WORD_ROWS "rows"

/* Whether all that is stated about the column stands among the constants of its group. */
bool shared_is_data(const struct column *column);

/* The constants and rules of all the columns. Its node is empty if there are none. */
struct draft shared_block(const struct grid *grid, struct label label);

#endif
