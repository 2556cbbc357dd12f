/* Undoing the markers in decoded packed TOON. */
#ifndef PACK_RESTORE_H
#define PACK_RESTORE_H

#include "tree/tree.h"

/* Works in place. After a failure the tree is only good for deleting. */
bool restore_tree(cJSON *tree, struct toon_error *error);

/* Records the error for a key whose marker is MARKER_UNKNOWN. */
bool restore_refuse_marker(const char *key, size_t length, struct toon_error *error);

#endif
