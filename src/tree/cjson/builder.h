/* Events, in which no key repeats, to a tree. */
#ifndef TREE_CJSON_BUILDER_H
#define TREE_CJSON_BUILDER_H

#include "tree/cjson/item.h"

struct builder {
    /* Set this, and zero the rest. */
    struct toon_error *error;

    cJSON **open; /* the first is an array of the roots */
    size_t open_count, open_capacity;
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
