/* Events to a tree. A repeated key keeps its first place and its last value. */
#ifndef TREE_BUILDER_H
#define TREE_BUILDER_H

#include "base/keys.h"
#include "tree/node.h"

struct open_node {
    cJSON *node;
    struct key_set *keys; /* each key's value is its node */
    uint8_t way;
};

struct builder {
    /* Set these, and zero the rest. */
    enum tree_numbers numbers;
    struct toon_error *error;

    struct open_node *open; /* the first is an array of the roots */
    size_t open_count, open_capacity;
    struct key_memory keys;
    struct buffer scratch;
};

/* It needs finishing whether or not this succeeds. */
bool builder_open(struct builder *builder);
struct consumer builder_consumer(struct builder *builder);

/* Returns the array of roots, or NULL if the error has failed. */
cJSON *builder_finish(struct builder *builder);

/* The same, for the first root alone. */
cJSON *builder_finish_one(struct builder *builder);

#endif
