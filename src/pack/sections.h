/* The sections of the output as one document, in its cheapest form. */
#ifndef PACK_SECTIONS_H
#define PACK_SECTIONS_H

#include "pack/comment.h"
#include "pack/options.h"
#include "pack/records/ranking.h"

/* The edited records, on their way to a form. */
struct packing {
    struct tree *tree;
    const struct pack_options *options;
    struct section *sections;
    size_t count;
    struct records records;
    struct ranking ranking;
    struct form_options form;
    struct comment comment;
};

/* For the records that are now in the lists, and the comment. */
bool packing_choose_form(const struct packing *packing, struct form_choice *choice);

#endif
