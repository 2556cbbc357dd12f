/* Single cJSON nodes from events. */
#ifndef TREE_CJSON_ITEM_H
#define TREE_CJSON_ITEM_H

#include "base/buffer.h"
#include "base/event.h"
#include "toon_cjson.h"

/* How U+0000 stands in a key, which is a C string. */
#define KEY_NUL "\xC0\x80"

/* Appends a node's key with each KEY_NUL as U+0000 again. False if memory ran out. */
bool cjson_append_key(struct buffer *text, const char *name);

/* A scalar or an empty container, under the key `name` unless that is NULL. */
cJSON *cjson_create(struct event event, const char *name, size_t name_length,
                    struct buffer *scratch, struct toon_error *error);

#endif
