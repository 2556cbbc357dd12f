/* From what toon-pack wrote back to the data. Needs no tokenizer. */
#ifndef PACK_UNPACK_H
#define PACK_UNPACK_H

#include "tree/tree.h"

/* Reads packed TOON, plain TOON or JSON, fenced or not. Without refuse_foreign, nothing is taken
 * for JSON. `slurp` is for JSON, as in tree_read_json. The name and the layout are ignored. */
cJSON *unpack_read(struct toon_source source, const struct toon_decode_options *options, bool slurp,
                   struct toon_error *error);

#endif
