/* A table that forgets its oldest entries, since some requests are never answered. */
#ifndef AGENT_RECENT_H
#define AGENT_RECENT_H

#include "toon.h"

struct recent_entry {
    uint64_t key, tool; /* hashes under a secret seed */
    uint8_t kind;
};

/* Zeroed is empty. */
struct recent {
    struct recent_entry *entries;
    size_t count, capacity;
};

/* Replaces any entry with its key. Without memory it is just not there. */
void recent_put(struct recent *table, struct recent_entry entry);

/* One of kind 0 if there is none. */
struct recent_entry recent_get(const struct recent *table, uint64_t key);
struct recent_entry recent_take(struct recent *table, uint64_t key);

void recent_free(struct recent *table);

#endif
