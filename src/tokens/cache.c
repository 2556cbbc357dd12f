#include "tokens/cache.h"

#include <stdlib.h>

#include "tokens/merge.h"

/* A narrow entry is a key whose last byte holds the length and, above it, the count. */
enum {
    NARROW_BYTES = 15,
    LENGTH_SHIFT = 56,
    COUNT_SHIFT = 60,
    WIDE_BYTES = 62,
};

enum {
    FEWEST_BITS = BUFFER_SIZE(9, 4),
    MOST_BITS = BUFFER_SIZE(17, 6),
    GROWTH_BITS = 2,
    WIDE_FEWER_BITS = 3,
};

struct wide_entry {
    char text[WIDE_BYTES];
    uint8_t length, count;
};

ALWAYS_INLINE struct key narrow_key(const char *text, size_t length)
{
    struct key key = key_of(text, length);
    key.high |= (uint64_t)length << LENGTH_SHIFT;
    return key;
}

ALWAYS_INLINE struct key *narrow_entry(const struct cache *cache, struct key key)
{
    return &cache->narrow[key_hash(key) >> (64 - cache->bits)];
}

ALWAYS_INLINE bool narrow_holds(const struct key *entry, struct key key)
{
    return ((entry->low ^ key.low) | (entry->high ^ key.high) << (64 - COUNT_SHIFT)) == 0;
}

static size_t count_narrow(struct cache *cache, const char *text, size_t length)
{
    const struct key key = narrow_key(text, length);
    struct key *const entry = narrow_entry(cache, key);
    if (narrow_holds(entry, key))
        return (size_t)(entry->high >> COUNT_SHIFT);
    const bool is_token = vocabulary_rank(cache->vocabulary, text, length) != NO_RANK;
    const size_t count = is_token ? 1 : merge_count(cache->vocabulary, text, length);
    *entry = (struct key){ key.low, key.high | (uint64_t)count << COUNT_SHIFT };
    cache->misses++;
    return count;
}

/* Scripts without spaces make long pieces that never come again, but the stretches between their
 * seams do. Those can be counted as pieces, as merging finds every token of these vocabularies
 * from its bytes. Returns 0 when memory runs out. */
static size_t count_by_seams(struct cache *cache, const char *text, size_t length)
{
    if (vocabulary_long_rank(cache->vocabulary, text, length) != NO_RANK)
        return 1;
    size_t total = 0;
    while (length > 0) {
        const size_t size = vocabulary_find_seam(cache->vocabulary, text, length);
        const size_t count = size <= NARROW_BYTES ? count_narrow(cache, text, size)
                                                  : merge_count(cache->vocabulary, text, size);
        if (count == 0)
            return 0;
        total += count;
        text += size;
        length -= size;
    }
    return total;
}

static size_t count_wide(struct cache *cache, const char *text, size_t length)
{
    _Static_assert((int)WIDE_BYTES <= (int)MERGE_SHORT_BYTES, "a failure would be remembered");
    struct wide_entry *const entry =
        &cache->wide[key_hash_long(text, length) >> (64 - cache->bits + WIDE_FEWER_BITS)];
    if (entry->length != length || memcmp(entry->text, text, length) != 0) {
        memcpy(entry->text, text, WIDE_BYTES);
        entry->length = (uint8_t)length;
        entry->count = (uint8_t)count_by_seams(cache, text, length);
        cache->misses++;
    }
    return entry->count;
}

static bool grow_when_crowded(struct cache *cache)
{
    if (cache->narrow && (cache->bits == MOST_BITS || cache->misses < (size_t)2 << cache->bits))
        return true;
    const unsigned bits = cache->narrow ? cache->bits + GROWTH_BITS : FEWEST_BITS;
    struct cache larger = {
        .vocabulary = cache->vocabulary,
        .narrow = calloc((size_t)1 << bits, sizeof *larger.narrow),
        .wide = calloc((size_t)1 << (bits - WIDE_FEWER_BITS), sizeof *larger.wide),
        .bits = bits,
    };
    if (!larger.narrow || !larger.wide) {
        cache_free(&larger);
        return false;
    }
    cache_free(cache);
    *cache = larger;
    return true;
}

bool cache_count(struct cache *cache, const char *text, const struct pieces *pieces,
                 uint64_t *tokens)
{
    if (!grow_when_crowded(cache))
        return false;

    /* The first pass has no branch, so that many look-ups are under way at once. */
    uint16_t missed[COUNT_OF(pieces->bounds)];
    size_t misses = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        const size_t length = pieces->bounds[i + 1] - pieces->bounds[i];
        const struct key key =
            narrow_key(text + pieces->bounds[i], length < KEY_BYTES ? length : KEY_BYTES);
        const struct key *const entry = narrow_entry(cache, key);
        const uint64_t hit = (uint64_t)narrow_holds(entry, key) & (length <= NARROW_BYTES);
        total += entry->high >> COUNT_SHIFT & -hit;
        missed[misses] = (uint16_t)i;
        misses += (size_t)(hit ^ 1);
    }

    for (size_t i = 0; i < misses; i++) {
        const uint32_t *const bounds = pieces->bounds + missed[i];
        const size_t length = bounds[1] - bounds[0];
        const char *const piece = text + bounds[0];
        const size_t count = length <= NARROW_BYTES ? count_narrow(cache, piece, length)
                             : length <= WIDE_BYTES ? count_wide(cache, piece, length)
                                                    : count_by_seams(cache, piece, length);
        if (count == 0)
            return false;
        total += count;
    }
    *tokens += total;
    return true;
}

void cache_free(struct cache *cache)
{
    free(cache->narrow);
    free(cache->wide);
}
