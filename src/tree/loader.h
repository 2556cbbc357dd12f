/* Events into the tree. A repeated key keeps its first place and its last value. */
#ifndef TREE_LOADER_H
#define TREE_LOADER_H

#include "tree/tree.h"

/* The open containers and their items so far wait on a stack. An open container's length is the
 * index of the one around it. The first is an array of the roots. */
struct loader {
    struct tree *tree;
    struct node *stack;
    size_t count, capacity, open;
    struct name *last_name;
    struct buffer scratch;
};

/* It needs finishing whether or not this succeeds. */
bool loader_open(struct loader *loader, struct tree *tree);
struct consumer loader_consumer(struct loader *loader);

/* `read` is whether the events came to their end. Gives an array of the roots, or the first. */
bool loader_finish(struct loader *loader, bool read, struct node *roots);
bool loader_finish_one(struct loader *loader, bool read, struct node *root);

#endif
