/* Events into the tree, with unquoted dotted keys as nested objects. Objects under one key are
 * merged. Any other meeting of two values is an error, or if lenient, the last one wins. */
#ifndef TREE_EXPANDER_H
#define TREE_EXPANDER_H

#include "tree/tree.h"

/* A value's branch, its entry in a set that doubles as it grows, and at last its node. */
enum { EXPANDER_VALUE_BYTES = 256 };

struct expander {
    struct tree *tree;
    bool lenient;
    struct branch *root, *open;
    struct arena branches;
    struct key_set members; /* an object's number and a name, to the member's branch */
    uint64_t containers;
    struct buffer scratch;
};

struct consumer expander_open(struct expander *expander, struct tree *tree, bool lenient);

/* `read` is whether the events came to their end. */
bool expander_finish(struct expander *expander, bool read, struct node *root);

#endif
