/* Which values of the data are its records. */
#ifndef PACK_RECORDS_RECORDS_H
#define PACK_RECORDS_RECORDS_H

#include "pack/records/paths.h"

struct field {
    const char *name, *path;
};

struct fields_named {
    const struct field *items;
    size_t count;
    bool at_any_depth; /* a path that is one name is looked for there */
};

struct record_list {
    struct node *node; /* an array or object of records, or with `single`, the record */
    struct span path;
    size_t section;
    bool single;   /* it is a whole input, and cannot be dropped */
    bool unsuited; /* none has a named field, so it is not records after all */
    struct record_list *next;
};

/* Zeroed is empty. */
struct records {
    struct record_list *first, *last;
};

#define LIST_EACH(list, records)                                                                   \
    for (struct record_list * (list) = (records)->first; (list); (list) = (list)->next)

/* The records of a list as the items of a container. */
static inline struct node list_records(const struct record_list *list)
{
    if (list->unsuited)
        return node_of(TOON_ARRAY);
    return list->single ? (struct node){ .items = list->node, .length = 1, .type = TOON_ARRAY }
                        : *list->node;
}

struct record_list *records_add(struct tree *tree, struct records *records, struct node *node,
                                const struct key_path *key_path);

/* Adds the elements of an array. An object gives those of the arrays of objects that it wraps,
 * unless it suits the `wanted` fields better; then it is the record. The listener hears of a tie.
 */
void records_find(struct tree *tree, struct records *records, struct node *data,
                  struct fields_named wanted, const struct toon_listener *listener);

/* Adds the lists at a --path. False if there is nothing there; `missing` then says what is. */
bool records_at(struct tree *tree, struct records *records, struct node *data, const char *path,
                struct toon_error *missing);

/* Fails, and lists the fields there are, if there are records and none has the field. */
bool records_require(const struct records *records, const char *path, struct toon_error *error);
struct name_list records_fields(const struct records *records);

#endif
