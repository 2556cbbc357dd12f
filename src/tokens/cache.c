#include "tokens/cache.h"

#include <stdlib.h>

enum {
    FEWEST_BITS = BUFFER_SIZE(8, 4),
    MOST_BITS = BUFFER_SIZE(16, 6),
    GROWTH_BITS = 2,
};

/* Writing first spares each fresh page a second fault. */
static void *take_table(size_t size)
{
    enum { PAGE = 4096 };
    char *const table = calloc(size, 1);
    for (size_t i = 0; table && i < size; i += PAGE)
        ((volatile char *)table)[i] = 0;
    return table;
}

static bool grow_when_crowded(struct cache *cache)
{
    if (cache->narrow && (cache->bits == MOST_BITS || cache->misses < (size_t)1 << cache->bits))
        return true;
    struct cache old = *cache;
    cache->bits = old.narrow ? old.bits + GROWTH_BITS : FEWEST_BITS;
    cache->narrow = take_table(sizeof *cache->narrow << cache->bits);
    cache->wide = take_table(sizeof *cache->wide << (cache->bits - WIDE_FEWER_BITS));
    cache->scratch = (struct scratch){ 0 };
    cache->misses = 0;
    const bool grown = cache->narrow && cache->wide;
    for (size_t i = 0; grown && old.narrow && i < (size_t)1 << old.bits; i++) {
        const struct gram entry = old.narrow[i];
        const uint64_t uncounted = entry.high & ~(UINT64_MAX << COUNT_SHIFT);
        *narrow_entry(cache, (struct gram){ entry.low, uncounted }) = entry;
    }
    cache_free(&old);
    if (!grown)
        cache_free(cache);
    return grown;
}

/* Adds up the pieces that have narrow entries, and lists the others. There is no branch, and
 * the entries are asked for first, so that many reads are under way at once. */
static size_t add_narrow(const struct cache *remembered, const char *text,
                         const struct pieces *pieces, uint16_t *missed, uint64_t *total)
{
    const struct cache cache = *remembered;
    struct lookup lookups[COUNT_OF(pieces->bounds)];
    const size_t count = pieces->count;
    for (size_t i = 0; i < count; i++) {
        /* A longer piece gets a gram that no entry has: a byte of text, but no length. */
        const size_t length = pieces->bounds[i + 1] - pieces->bounds[i];
        struct gram gram =
            narrow_key(text + pieces->bounds[i], length <= NARROW_BYTES ? length : 0);
        gram.low |= length > NARROW_BYTES;
        lookups[i] = (struct lookup){ gram, narrow_entry(&cache, gram) };
        __builtin_prefetch(lookups[i].slot);
    }

    size_t misses = 0;
    uint64_t tokens = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hit = narrow_holds(lookups[i].slot, lookups[i].gram);
        tokens += lookups[i].slot->high >> COUNT_SHIFT & -hit;
        missed[misses] = (uint16_t)i;
        misses += (size_t)(hit ^ 1);
    }
    *total += tokens;
    return misses;
}

bool cache_count(struct cache *cache, const char *text, const struct pieces *pieces,
                 uint64_t *tokens)
{
    if (!grow_when_crowded(cache))
        return false;
    uint16_t missed[COUNT_OF(pieces->bounds)];
    const size_t misses = add_narrow(cache, text, pieces, missed, tokens);
    return cache->tokenizer->kind->count_missed(cache, text, pieces->bounds, missed, misses,
                                                tokens);
}

void cache_free(struct cache *cache)
{
    free(cache->narrow);
    free(cache->wide);
    free(cache->scratch.codes);
    free(cache->scratch.symbols);
    *cache = (struct cache){ .tokenizer = cache->tokenizer };
}
