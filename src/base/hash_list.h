/* Tells that very many hashes all differ, in a fraction of the time and memory that a table of
 * them would take: they are only appended, and sifted once at the end. */
#ifndef BASE_HASH_LIST_H
#define BASE_HASH_LIST_H

#include "base/buffer.h"

/* Zeroed is empty. */
struct hash_list {
    uint64_t *hashes;
    size_t count, capacity;
};

/* False if memory ran out. */
static inline bool hash_list_add(struct hash_list *list, uint64_t hash)
{
    if (list->count == list->capacity) {
        uint64_t *const hashes =
            array_grow(list->hashes, &list->capacity, list->count + 1, sizeof *hashes);
        if (!hashes)
            return false;
        list->hashes = hashes;
    }
    list->hashes[list->count++] = hash;
    return true;
}

/* Uses the list up. False proves nothing: it may also be bad luck, or a lack of memory. */
bool hash_list_all_differ(struct hash_list *list);
void hash_list_free(struct hash_list *list);

#endif
