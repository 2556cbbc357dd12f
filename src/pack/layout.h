/* Packed TOON: each value in whichever way takes the fewest tokens. */
#ifndef PACK_LAYOUT_H
#define PACK_LAYOUT_H

#include "pack/packer.h"

/* The fields of an object, while devices write some of them in their own way. */
struct fields {
    struct packer *packer;
    const struct node *object;
    struct place place;
    struct field_draft {
        enum { FIELD_OPEN, FIELD_USUAL, FIELD_BY_DEVICE, FIELD_MOVED } state;
        uint32_t home; /* of a moved field: the earlier one that it is written with */
        uint32_t last; /* scratch: the last field that is written with this one */
        struct draft draft;
    } * drafts;
};

static inline uint32_t field_home(const struct field_draft *drafts, uint32_t index)
{
    return drafts[index].state == FIELD_MOVED ? drafts[index].home : index;
}

struct draft layout_value(struct packer *packer, const struct node *value, struct place place);

/* An object field by field, or an array item by item. */
struct draft layout_members(struct packer *packer, const struct node *container,
                            struct place place);

/* An empty object or list under the place's key, for layout_add to fill. */
struct draft layout_open(struct packer *packer, enum toon_event_type type, struct place place);
void layout_add(struct packer *packer, struct draft *container, struct draft member);

#endif
