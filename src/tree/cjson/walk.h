/* A cJSON tree as events, with nothing lost; toon_cjson.h says how. */
#ifndef TREE_CJSON_WALK_H
#define TREE_CJSON_WALK_H

#include "tree/cjson/item.h"

/* Leaves out the root's own key. False after recording a failure. */
bool cjson_walk(const cJSON *cjson, struct consumer consumer, struct toon_error *error);

#endif
