/* What toon-pack and toon_pack share. Failures are in the tree's error. */
#ifndef API_PACKING_H
#define API_PACKING_H

#include "api/option.h"
#include "pack/pack.h"

/* Zeroed is the defaults. It points into the options, and into the tree. */
struct pack_settings {
    struct pack_options options;
    const char *tokenizer;
    const char *name;
    unsigned reading; /* flags for tree_read_json */
    bool explain;
};

void pack_take_option(struct pack_settings *settings, struct toon_option option, struct tree *tree);

/* After the last option. */
void pack_check_options(const struct pack_settings *settings, struct toon_error *error);

bool pack_sections(struct tree *tree, struct section *sections, size_t count,
                   const struct pack_settings *settings, struct toon_listener notes,
                   struct rendering *rendering);

#endif
