/* Records as a TOON table, after what the transforms state once for all of them. */
#ifndef PACK_LAYOUT_TABLE_H
#define PACK_LAYOUT_TABLE_H

#include "pack/layout/grid.h"

/* Enters the value in its candidates as a table, if it is records. */
void table_offer(struct candidates *candidates);

#endif
