/* From sections of data to the text for a prompt. */
#ifndef PACK_PACK_H
#define PACK_PACK_H

#include "pack/options.h"

/* Several sections need names, unless the preset gives them. Their data is edited in place. */
bool pack(struct tree *tree, struct section *sections, size_t count,
          const struct pack_options *options, struct form_choice *choice);

#endif
