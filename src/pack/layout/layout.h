/* Packed TOON: each value in whichever way takes the fewest tokens. */
#ifndef PACK_LAYOUT_LAYOUT_H
#define PACK_LAYOUT_LAYOUT_H

#include "pack/layout/fields.h"

struct draft layout_value(struct packer *packer, const struct node *value, struct place place);

/* An object field by field, or an array item by item. */
struct draft layout_members(struct packer *packer, const struct node *container,
                            struct place place);

/* An empty object or list under the place's key, for layout_add to fill. */
struct draft layout_open(struct packer *packer, enum toon_event_type type, struct place place);
void layout_add(struct packer *packer, struct draft *container, struct draft member);

#endif
