/* What toon-pack and toon_pack share. Failures are in the tree's error. */
#ifndef API_PACKING_H
#define API_PACKING_H

#include "api/option.h"
#include "pack/pack.h"

/* Zeroed, but for the tree, is the defaults. It points into the options. */
struct pack_settings {
    struct tree *tree; /* holds the lists that options give */
    struct pack_options options;
    const char *tokenizer;
    const char *name;
    unsigned reading; /* flags for tree_read_json */
    bool explain;
};

/* Fills in a pack_settings. */
extern const struct option_row packing_options[];

/* After the last option. */
void pack_check_options(const struct pack_settings *settings, struct toon_error *error);

bool pack_sections(struct tree *tree, struct section *sections, size_t count,
                   const struct pack_settings *settings, struct toon_listener notes,
                   struct rendering *rendering);

#endif
