/* From what toon-pack wrote back to the data. Needs no tokenizer. */
#ifndef PACK_UNPACK_H
#define PACK_UNPACK_H

#include "tree/tree.h"

enum unpack_input {
    UNPACK_ANY,
    UNPACK_NOT_EMPTY, /* refuses no text at all, which is TOON for {} */
    UNPACK_JSON_LINES,
};

/* Reads packed TOON, plain TOON or JSON, fenced or not. Without refuse_foreign, nothing is taken
 * for JSON. The name and the layout are ignored. */
cJSON *unpack_read(struct toon_source source, const struct toon_decode_options *options,
                   enum unpack_input input, struct toon_error *error);

#endif
