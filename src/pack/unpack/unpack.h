/* From what toon-pack wrote back to the data. Needs no tokenizer. */
#ifndef PACK_UNPACK_UNPACK_H
#define PACK_UNPACK_UNPACK_H

#include "tree/tree.h"

enum unpack_input {
    UNPACK_ANY,
    UNPACK_NOT_EMPTY, /* refuses no text at all, which is TOON for {} */
    UNPACK_JSON_LINES,
};

struct unpack_options {
    /* Without refuse_foreign, nothing is taken for JSON. The name and the layout are ignored. */
    struct toon_decode_options decoding;
    enum unpack_input input;
    uint64_t limit; /* in place of unpack_limit, unless it is 0 */
};

/* The node_size that an input of so many bytes may unpack to. */
uint64_t unpack_limit(uint64_t bytes);

/* Reads packed TOON, plain TOON or JSON, fenced or not. */
bool unpack_read(struct tree *tree, struct toon_source source, const struct unpack_options *options,
                 struct node *root);

/* Whether the start of some TOON has a key with a known marker. */
bool unpack_is_needed(struct span start, const struct toon_decode_options *options);

#endif
