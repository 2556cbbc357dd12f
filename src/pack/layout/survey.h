/* Splitting records into columns. */
#ifndef PACK_LAYOUT_SURVEY_H
#define PACK_LAYOUT_SURVEY_H

#include "pack/layout/grid.h"

/* False if the records, all objects, make no table. The grid must not move. Its size is linear in
 * theirs, however sparse they are. */
bool survey_records(struct grid *grid, struct packer *packer, const struct node *records,
                    struct place place, enum grid_style style);

#endif
