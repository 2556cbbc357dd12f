/* What the user wants of the records: which fields, and how short. These change the data in place.
 */
#ifndef PACK_RECORDS_EDIT_H
#define PACK_RECORDS_EDIT_H

#include "pack/records/records.h"

#define WHOLE_TEXT UINT64_MAX

struct cut {
    const char *field; /* a path */
    uint64_t characters;
};

static inline bool cut_is_pattern(const struct cut *cut)
{
    return strchr(cut->field, '*') != NULL;
}

/* Keeps only these fields of each record; a path with a `*` and no name of its own gives one for
 * each match. With `fills`, those that are missing become null. */
void edit_project(struct tree *tree, const struct record_list *list, struct fields_named fields,
                  bool fills);

/* The listener hears of each path that matches nothing. */
void edit_drop(const struct records *records, struct fields_named drops,
               const struct toon_listener *listener);

/* An object that this leaves empty goes too. The items of arrays keep their places. Members
 * move up, so `*next` is the first of the lists in the value, which are made to follow theirs. */
void edit_drop_empty(struct node *value, struct record_list **next);

/* Cuts the strings that the cut names in the records, but for those that an earlier call has cut
 * or spared. */
void edit_cut(struct tree *tree, const struct records *records, struct cut cut);

/* The same for every string that is left, which must be the last call. */
void edit_cut_rest(struct tree *tree, struct node *value, uint64_t characters);

#endif
