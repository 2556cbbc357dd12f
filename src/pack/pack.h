/* From sections of data to the text for a prompt. */
#ifndef PACK_PACK_H
#define PACK_PACK_H

#include "pack/choose.h"
#include "pack/forms.h"

struct pack_options {
    struct choices choices;
    struct form_options form; /* no forms: the cheapest, or with the preset, its own */
    uint64_t max_tokens;      /* 0 for no limit */
    struct toon_listener why; /* hears why arrays are not plain tables */
};

struct packed {
    struct buffer text;        /* the caller frees it, whether or not packing succeeds */
    struct form_choice choice; /* for `text` only if there is no limit, or `why` listens */
    size_t records, dropped;
};

/* Several sections need names, unless the preset gives them. Their data is edited in place, and
 * stays the caller's. */
bool pack(struct section *sections, size_t count, const struct pack_options *options,
          struct packed *packed, struct toon_error *error);

#endif
