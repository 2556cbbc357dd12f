/* cJSON trees from and to streams, with nothing lost; toon_cjson.h says how. Each call takes an
 * error that is already begun, and returns NULL or false after recording a failure in it. */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "tree/node.h"

/* Several values form an array, and so do one or none with `slurp`. */
cJSON *tree_read_json(struct toon_source source, bool slurp, struct toon_listener listener, struct toon_error *error);

/* Gives the consumer the events of a tree, leaving out the root's own key. */
bool tree_walk(const cJSON *tree, struct consumer consumer, struct toon_error *error);

bool tree_write_json(const cJSON *tree, struct toon_sink sink, enum toon_json_layout layout,
                     struct toon_error *error);
bool tree_write_toon(const cJSON *tree, struct toon_sink sink,
                     const struct toon_encode_options *options, struct toon_error *error);

#endif
