/* --max-tokens: leaving records out, and saying so. */
#ifndef PACK_LIMIT_H
#define PACK_LIMIT_H

#include "pack/sections.h"

/* Leaves in the lists the most records that fit, adds the cut to the comment, and chooses. */
bool limit_tokens(struct packing *packing, size_t *kept, struct form_choice *choice);

/* An object with the number of records, the indexes of those kept, and the comment's lines. */
struct node limit_report(const struct packing *packing, size_t kept);

#endif
