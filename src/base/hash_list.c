#include "base/hash_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* A cell is a bit in each half of a pair. With 8 cells a hash, one in 8 outlasts a round. */
enum { CELLS_A_PAIR = 32, HASHES_A_PAIR = 4, SPARE_PAIRS = 64, ROUNDS = 16 };

struct cells {
    uint32_t taken, shared;
};

static struct cells *pair_of(struct cells *pairs, size_t count, uint64_t hash)
{
    return pairs + (size_t)((hash >> 32) * count >> 32);
}

static uint32_t bit_of(uint64_t hash)
{
    return UINT32_C(1) << hash % CELLS_A_PAIR;
}

/* Keeps the hashes that share a cell with another, as equal ones must, and stirs them. */
static void sift(struct hash_list *list, struct cells *pairs)
{
    uint64_t *const hashes = list->hashes;
    const size_t count = list->count, pair_count = count / HASHES_A_PAIR + SPARE_PAIRS;
    memset(pairs, 0, pair_count * sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        struct cells *const pair = pair_of(pairs, pair_count, hashes[i]);
        pair->shared |= pair->taken & bit_of(hashes[i]);
        pair->taken |= bit_of(hashes[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hash = hashes[i];
        hashes[kept] = hash_mix(hash, HASH_GOLDEN_RATIO);
        kept += (pair_of(pairs, pair_count, hash)->shared & bit_of(hash)) != 0;
    }
    list->count = kept;
}

bool hash_list_all_differ(struct hash_list *list)
{
    struct cells *const pairs = malloc((list->count / HASHES_A_PAIR + SPARE_PAIRS) * sizeof *pairs);
    for (size_t round = 0; pairs && list->count > 0 && round < ROUNDS; round++)
        sift(list, pairs);
    free(pairs);
    return list->count == 0;
}

void hash_list_free(struct hash_list *list)
{
    free(list->hashes);
}
