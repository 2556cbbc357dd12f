/* Counts by hash, in a table that does not grow. When it is crowded, a hash goes uncounted. */
#ifndef FIT_TALLY_H
#define FIT_TALLY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct tally_slot {
    uint32_t hash, count;
};

/* The caller frees `slots`. The one past the mask is for hashes that find no room. */
struct tally {
    struct tally_slot *slots;
    uint32_t mask;
};

static inline bool tally_open(struct tally *tally, size_t hashes)
{
    enum { MOST_SLOTS = 1 << 18 };
    uint32_t size = 256;
    while (size < 2 * hashes && size < MOST_SLOTS)
        size *= 2;
    *tally = (struct tally){ calloc(size + 1, sizeof *tally->slots), size - 1 };
    return tally->slots != NULL;
}

/* Returns the index of its slot. */
static inline uint32_t tally_add(struct tally tally, uint32_t hash)
{
    enum { MOST_PROBES = 8 };
    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        struct tally_slot *const slot = tally.slots + ((hash + probe) & tally.mask);
        if (slot->count == 0 || slot->hash == hash) {
            *slot = (struct tally_slot){ hash, slot->count + 1 };
            return (uint32_t)(slot - tally.slots);
        }
    }
    tally.slots[tally.mask + 1].count = 1;
    return tally.mask + 1;
}

/* Returns how often it has now come. */
static inline uint32_t tally_count(struct tally tally, uint32_t hash)
{
    return tally.slots[tally_add(tally, hash)].count;
}

#endif
