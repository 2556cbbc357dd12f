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
    FEWEST_BITS = BUFFER_SIZE(8, 4),
    MOST_BITS = BUFFER_SIZE(16, 6),
    GROWTH_BITS = 2,
    WIDE_FEWER_BITS = 2,
};

struct wide_entry {
    uint8_t length, count;
    char text[WIDE_BYTES];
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

ALWAYS_INLINE struct wide_entry *wide_entry(const struct cache *cache, const char *text,
                                            size_t length)
{
    return &cache->wide[key_hash_long(text, length) >> (64 - cache->bits + WIDE_FEWER_BITS)];
}

/* Returns 0 for a piece that is not there. */
ALWAYS_INLINE size_t recall(const struct cache *cache, const char *text, size_t length)
{
    if (length <= NARROW_BYTES) {
        const struct key key = narrow_key(text, length);
        const struct key *const entry = narrow_entry(cache, key);
        return narrow_holds(entry, key) ? (size_t)(entry->high >> COUNT_SHIFT) : 0;
    }
    if (length > WIDE_BYTES)
        return 0;
    const struct wide_entry *const entry = wide_entry(cache, text, length);
    return entry->length == length && memcmp(entry->text, text, length) == 0 ? entry->count : 0;
}

ALWAYS_INLINE void remember(struct cache *cache, const char *text, size_t length, uint8_t count)
{
    cache->misses++;
    if (length <= NARROW_BYTES) {
        const struct key key = narrow_key(text, length);
        *narrow_entry(cache, key) =
            (struct key){ key.low, key.high | (uint64_t)count << COUNT_SHIFT };
    } else if (length <= WIDE_BYTES) {
        struct wide_entry *const entry = wide_entry(cache, text, length);
        memcpy(entry->text, text, WIDE_BYTES);
        entry->length = (uint8_t)length;
        entry->count = count;
    }
}

/* The tokens so far, and the pieces that wait to be merged together. */
struct tally {
    struct cache *cache;
    uint64_t tokens;
    size_t waiting;
    struct merge_job jobs[MERGE_BATCH];
};

static void merge_waiting(struct tally *tally)
{
    merge_short(tally->cache->vocabulary, tally->jobs, tally->waiting);
    for (const struct merge_job *job = tally->jobs; job < tally->jobs + tally->waiting; job++) {
        remember(tally->cache, job->text, job->length, job->parts);
        tally->tokens += job->parts;
    }
    tally->waiting = 0;
}

/* Counts text that is remembered, or is a token. */
ALWAYS_INLINE bool add_known(struct tally *tally, const char *text, size_t length)
{
    size_t count = recall(tally->cache, text, length);
    if (count == 0 && vocabulary_rank(tally->cache->vocabulary, text, length) != NO_RANK) {
        remember(tally->cache, text, length, 1);
        count = 1;
    }
    tally->tokens += count;
    return count > 0;
}

static bool add_merged(struct tally *tally, const char *text, size_t length)
{
    if (length > MERGE_SHORT_BYTES) {
        const size_t parts = merge_long(tally->cache->vocabulary, text, length);
        tally->tokens += parts;
        return parts > 0;
    }
    tally->jobs[tally->waiting++] = (struct merge_job){ .text = text, .length = (uint8_t)length };
    if (tally->waiting == MERGE_BATCH)
        merge_waiting(tally);
    return true;
}

/* Scripts without spaces make long pieces that never come again, but the stretches between their
 * seams do. Those can be counted as pieces, as merging finds every token of these vocabularies
 * from its bytes. */
static bool add_piece(struct tally *tally, const char *text, size_t length)
{
    if (add_known(tally, text, length))
        return true;
    if (length <= NARROW_BYTES)
        return add_merged(tally, text, length);
    for (size_t at = 0, size; at < length; at += size) {
        size = vocabulary_find_seam(tally->cache->vocabulary, text + at, length - at);
        if ((size == length || !add_known(tally, text + at, size)) &&
            !add_merged(tally, text + at, size))
            return false;
    }
    return true;
}

/* Starts the reads that add_known will need. */
ALWAYS_INLINE void prefetch(const struct cache *cache, const char *text, size_t length)
{
    if (length > WIDE_BYTES)
        return;
    if (length > NARROW_BYTES)
        __builtin_prefetch(wide_entry(cache, text, length));
    __builtin_prefetch(vocabulary_slot(cache->vocabulary, token_hash(text, length)));
}

static bool grow_when_crowded(struct cache *cache)
{
    if (cache->narrow && (cache->bits == MOST_BITS || cache->misses < (size_t)1 << cache->bits))
        return true;
    const unsigned bits = cache->narrow ? cache->bits + GROWTH_BITS : FEWEST_BITS;
    cache_free(cache);
    cache->narrow = calloc((size_t)1 << bits, sizeof *cache->narrow);
    cache->wide = calloc((size_t)1 << (bits - WIDE_FEWER_BITS), sizeof *cache->wide);
    cache->bits = bits;
    if (cache->narrow && cache->wide)
        return true;
    cache_free(cache);
    return false;
}

/* Adds up the pieces that have narrow entries, and lists the others. There is no branch, and
 * the entries are asked for first, so that many reads are under way at once. */
static size_t add_narrow(struct tally *tally, const char *text, const struct pieces *pieces,
                         uint16_t *missed)
{
    const struct cache cache = *tally->cache;
    struct lookup lookups[COUNT_OF(pieces->bounds)];
    const size_t count = pieces->count;
    for (size_t i = 0; i < count; i++) {
        /* A longer piece gets a key that no entry has: a byte of text, but no length. */
        const size_t length = pieces->bounds[i + 1] - pieces->bounds[i];
        struct key key = narrow_key(text + pieces->bounds[i], length <= NARROW_BYTES ? length : 0);
        key.low |= length > NARROW_BYTES;
        lookups[i] = (struct lookup){ key, narrow_entry(&cache, key) };
        __builtin_prefetch(lookups[i].slot);
    }

    size_t misses = 0;
    uint64_t tokens = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hit = narrow_holds(lookups[i].slot, lookups[i].key);
        tokens += lookups[i].slot->high >> COUNT_SHIFT & -hit;
        missed[misses] = (uint16_t)i;
        misses += (size_t)(hit ^ 1);
    }
    tally->tokens += tokens;
    return misses;
}

bool cache_count(struct cache *cache, const char *text, const struct pieces *pieces,
                 uint64_t *tokens)
{
    if (!grow_when_crowded(cache))
        return false;
    struct tally tally = { .cache = cache };
    uint16_t missed[COUNT_OF(pieces->bounds)];
    const size_t misses = add_narrow(&tally, text, pieces, missed);

    const uint32_t *const bounds = pieces->bounds;
    for (const uint16_t *miss = missed; miss < missed + misses; miss++)
        prefetch(cache, text + bounds[*miss], bounds[*miss + 1] - bounds[*miss]);
    for (const uint16_t *miss = missed; miss < missed + misses; miss++)
        if (!add_piece(&tally, text + bounds[*miss], bounds[*miss + 1] - bounds[*miss]))
            return false;
    merge_waiting(&tally);
    *tokens += tally.tokens;
    return true;
}

void cache_free(struct cache *cache)
{
    free(cache->narrow);
    free(cache->wide);
    *cache = (struct cache){ .vocabulary = cache->vocabulary };
}
