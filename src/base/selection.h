/* A consumer that passes on only one field of the root object, as a root of its own. */
#ifndef BASE_SELECTION_H
#define BASE_SELECTION_H

#include "base/event.h"

struct selection {
    const char *name;
    struct consumer next;
    size_t depth;
    bool passing, found;
    char others[120]; /* the first keys of the root, for the hint */
};

/* With a NULL name, returns `next` itself. */
struct consumer selection_open(struct selection *selection, const char *name, struct consumer next);

/* Records an error if the field never came. */
bool selection_finish(const struct selection *selection, struct toon_error *error);

#endif
