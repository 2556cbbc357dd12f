#define _DEFAULT_SOURCE /* for madvise */
#include "tokens/cache.h"

#include <stdlib.h>
#include <sys/mman.h>

/* The tables grow by steps while they are small, and then at once to their full size. */
enum {
    FEWEST_BITS = BUFFER_SIZE(9, 4),
    GROWTH_BITS = 2,
    LAST_STEP_BITS = BUFFER_SIZE(11, 4),
    MOST_BITS = BUFFER_SIZE(16, 6),
    HUGE_PAGE = BUFFER_SIZE(2 << 20, 2 << 10),
};

/* Both tables, one after the other. At full size they fit one huge page, which costs one fault in
 * place of hundreds, and one entry in the TLB. */
static void *take_tables(unsigned bits)
{
    const size_t size =
        (sizeof(struct gram) << bits) + (sizeof(struct wide_entry) << (bits - WIDE_FEWER_BITS));
    void *const tables = bits == MOST_BITS ? aligned_alloc(HUGE_PAGE, HUGE_PAGE) : malloc(size);
#ifdef MADV_HUGEPAGE
    if (tables && bits == MOST_BITS)
        madvise(tables, HUGE_PAGE, MADV_HUGEPAGE);
#endif
    /* The barrier keeps the compiler from calloc, whose pages would each fault twice. */
    __asm__("" : : "r"(tables) : "memory");
    return tables ? memset(tables, 0, size) : NULL;
}

static bool grow_when_crowded(struct cache *cache)
{
    if (cache->narrow && (cache->bits == MOST_BITS || cache->misses < (size_t)1 << cache->bits))
        return true;
    const struct cache old = *cache;
    cache->bits = !old.narrow                 ? FEWEST_BITS
                  : old.bits < LAST_STEP_BITS ? old.bits + GROWTH_BITS
                                              : MOST_BITS;
    cache->narrow = take_tables(cache->bits);
    if (!cache->narrow) {
        *cache = old;
        return false;
    }
    cache->wide = (struct wide_entry *)(cache->narrow + ((size_t)1 << cache->bits));
    cache->misses = 0;
    for (size_t i = 0; old.narrow && i < (size_t)1 << old.bits; i++) {
        const struct gram entry = old.narrow[i];
        const uint64_t uncounted = entry.high & ~(UINT64_MAX << COUNT_SHIFT);
        *narrow_entry(cache, (struct gram){ entry.low, uncounted }) = entry;
    }
    free(old.narrow);
    return true;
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
    free(cache->scratch.codes);
    free(cache->scratch.symbols);
    *cache = (struct cache){ .tokenizer = cache->tokenizer };
}
