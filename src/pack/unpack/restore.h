/* Undoing the markers in decoded packed TOON. Each word is undone by its transform; this is what
 * they share. A restored value may share its inside with others, so only its own items may be
 * changed in place. */
#ifndef PACK_UNPACK_RESTORE_H
#define PACK_UNPACK_RESTORE_H

#include "pack/transform.h"

struct restorer {
    struct tree *tree;
    uint64_t allowance; /* the node_size that may still be made */
    size_t depth, hops;
    bool has_pending;
};

/* The objects around a value, innermost first. */
struct object_scope {
    const struct node *object;
    const struct object_scope *outer;
};

/* Returns false without an error if it uses up the allowance. */
bool restore_document(struct restorer *restorer, struct node *root);

/* Records the error for a key whose marker is not known. */
bool restore_refuse_marker(struct span key, struct toon_error *error);

/* These return false, or UNDO_FAILED. */
bool restore_refuse(const struct restorer *restorer, const struct node *member, const char *fault);
bool restore_charge(struct restorer *restorer, uint64_t size);
bool restore_charge_copy(struct restorer *restorer, const struct node *member);

/* The first member whose name an earlier one has, or NULL. */
const struct node *restore_repeat(const struct node *object);

/* Leaves the member for the hooks of the step's word. */
enum undone restore_later(struct restorer *restorer, struct node *member,
                          const struct marker_step *step);
enum undone restore_object_later(struct restorer *restorer, struct node *member,
                                 const struct marker_step *step);

/* Adds the fields to the object `row`, and applies the rules among them. Where both have an
 * object, those are merged too. Any other meeting is an error, unless the row's own value wins. */
enum precedence { BOTH_IS_AN_ERROR, ROW_WINS };
bool restore_merge(struct restorer *restorer, const struct node *fields, struct node *row,
                   enum precedence precedence);

/* Works out all that waits for other values. */
bool restore_resolve(struct restorer *restorer, struct node *node,
                     const struct object_scope *scope);

/* The resolved value at the path that `member` gives, from the nearest object that has its first
 * name. */
bool restore_find(struct restorer *restorer, const struct node *member, struct span path,
                  const struct object_scope *scope, struct node *found);

/* Takes the first name off a path. The object's member of that name, or NULL. */
const struct node *restore_step(struct restorer *restorer, const struct node *object,
                                struct span *path);

#endif
