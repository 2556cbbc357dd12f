/* cJSON trees from and to streams, with nothing lost; toon_cjson.h says how. Each call takes an
 * error that is already begun, and returns NULL or false after recording a failure in it. */
#ifndef TREE_CJSON_CONVERT_H
#define TREE_CJSON_CONVERT_H

#include "tree/cjson/item.h"

/* Several values form an array, and so do one or none with `slurp`. */
cJSON *cjson_read_json(struct toon_source source, bool slurp, struct toon_listener listener,
                       struct toon_error *error);

/* Gives the consumer the events of a cjson, leaving out the root's own key. */
bool cjson_walk(const cJSON *cjson, struct consumer consumer, struct toon_error *error);

bool cjson_write_json(const cJSON *cjson, struct toon_sink sink, enum toon_json_layout layout,
                      struct toon_error *error);
bool cjson_write_toon(const cJSON *cjson, struct toon_sink sink,
                      const struct toon_encode_options *options, struct toon_error *error);

#endif
