#ifndef PACK_LAYOUT_FIELDS_H
#define PACK_LAYOUT_FIELDS_H

#include "pack/layout/packer.h"

/* The fields of an object, while transforms write some of them in their own way. */
struct fields {
    struct packer *packer;
    const struct node *object;
    struct place place;
    struct field_draft {
        enum { FIELD_OPEN, FIELD_USUAL, FIELD_BY_TRANSFORM, FIELD_MOVED } state;
        uint32_t written_with; /* of a moved field: the earlier one that it is written with */
        uint32_t last;         /* scratch: the last field that is written with this one */
        struct draft draft;
    } * drafts;
};

static inline uint32_t field_written_with(const struct field_draft *drafts, uint32_t index)
{
    return drafts[index].state == FIELD_MOVED ? drafts[index].written_with : index;
}

#endif
