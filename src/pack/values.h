/* Looking at the nodes of a tree that was read with TREE_NUMBERS_AS_TEXT. */
#ifndef PACK_VALUES_H
#define PACK_VALUES_H

#include "base/buffer.h"
#include "tree/tree.h"

static inline bool value_is_container(const cJSON *node)
{
    return node->type & (cJSON_Object | cJSON_Array);
}

/* One that holds U+0000 is a raw node. */
static inline bool value_is_string(const cJSON *node)
{
    return node->type & cJSON_String || (node->type & cJSON_Raw && node->valuestring[0] == '"');
}

static inline bool value_is_number(const cJSON *node)
{
    return node->type & cJSON_Raw && node->valuestring[0] != '"';
}

static inline bool value_is_empty_string(const cJSON *node)
{
    return node->type & cJSON_String && node->valuestring[0] == '\0';
}

/* Replaces the buffer's text with the string's. */
bool value_string(const cJSON *string, struct buffer *text, struct toon_error *error);

/* Key order counts, which keeps this linear. */
bool values_are_same(const cJSON *a, const cJSON *b);

/* Gives `node` the value of `other`, which it frees. The key and the place stay. */
void value_replace(cJSON *node, cJSON *other);

/* Appends `node`, which may be NULL after a failed allocation, under `key` unless that is NULL.
 * Returns it, or frees it and returns NULL. */
cJSON *value_attach(cJSON *parent, const char *key, cJSON *node, struct toon_error *error);

/* Appends a reference to `node`, under `key` unless that is NULL. Neither is copied. */
bool value_lend(cJSON *parent, const char *key, const cJSON *node, struct toon_error *error);

#endif
