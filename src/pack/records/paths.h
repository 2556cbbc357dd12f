/* The one way in which users name values: `a.b`, `tags.0` or `tags[0]`, `pages[].items`, `*_url`.
 * A name passes through an array as `[]` does, and a key may itself hold dots. */
#ifndef PACK_RECORDS_PATHS_H
#define PACK_RECORDS_PATHS_H

#include "tree/tree.h"

/* The way to a value, from its end. A step through an array has no name. NULL is the root. */
struct key_path {
    const struct name *name;
    const struct key_path *before;
};

/* As --path takes it. */
struct span key_path_text(struct tree *tree, const struct key_path *key_path);

/* Whether the name is in a list that ends with NULL. */
bool name_is_among(const struct name *name, const char *const *names);

/* One place where a path ends. */
struct path_end {
    enum { PATH_FOUND, PATH_MISSING, PATH_EMPTY } outcome; /* the last: an array has no items */
    struct node *value; /* what was found, or else how far the path led */
    const struct key_path *key_path;
    size_t unread; /* bytes of the path */
    bool through_array, by_wildcard;
};

struct path_visitor {
    void (*visit)(void *context, const struct path_end *end); /* or NULL */
    void *context;
};

/* Returns whether any end is not PATH_MISSING. A key that spells the whole path comes first. */
bool path_walk(struct node *value, const char *path, struct path_visitor visitor);

/* Whether it is one name, which may have a `*`. */
bool path_is_name(const char *path);

/* Visits the members of that name at any depth, if need be only outside arrays of objects. */
bool path_search(struct node *value, const char *name, bool skips_records,
                 struct path_visitor visitor);

/* The value at a path. Through an array or a `*` it is an array of them, in which null keeps the
 * place of an item that has none. False if there is nothing. */
bool path_value(struct tree *tree, struct node *value, const char *path, struct node *found);

bool node_holds_objects(const struct node *array);

/* The names of the fields that some values have, for an error's hint. Zeroed is empty. */
struct name_list {
    char text[130];
    bool full;
};

/* Adds the value's own keys, or with `inner`, those of the objects in it. */
void name_list_add(struct name_list *list, const struct node *value, bool inner);

#endif
