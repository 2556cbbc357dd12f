/* The tokens in each piece. Most pieces come again and again, so their counts are remembered. */
#ifndef TOKENS_CACHE_H
#define TOKENS_CACHE_H

#include "tokens/tokenizer.h"
#include "tokens/vocabulary.h"

/* Zeroed but for the tokenizer is empty. A piece has one place, and evicts what was there. The
 * tables grow with use up to a fixed size, since fresh pages cost a short text more than they
 * save it. */
struct cache {
    const struct tokenizer *tokenizer;
    struct scratch scratch;
    struct gram *narrow;
    struct wide_entry *wide;
    unsigned bits; /* of a place among the narrow entries */
    size_t misses; /* since the tables last grew */
};

/* Adds the tokens of the pieces to *tokens. Returns false when memory runs out. */
bool cache_count(struct cache *cache, const char *text, const struct pieces *pieces,
                 uint64_t *tokens);

/* Leaves it empty. */
void cache_free(struct cache *cache);

/* A narrow entry is a gram whose last byte holds the length and, above it, the count. */
enum {
    NARROW_BYTES = 15,
    LENGTH_SHIFT = 56,
    COUNT_SHIFT = 60,
    MOST_NARROW_TOKENS = 15,
    WIDE_BYTES = 62,
    WIDE_FEWER_BITS = 3,
};

struct wide_entry {
    uint8_t length, count;
    char text[WIDE_BYTES];
};

ALWAYS_INLINE struct gram narrow_key(const char *text, size_t length)
{
    struct gram gram = gram_of(text, length);
    gram.high |= (uint64_t)length << LENGTH_SHIFT;
    return gram;
}

ALWAYS_INLINE struct gram *narrow_entry(const struct cache *cache, struct gram gram)
{
    return &cache->narrow[gram_hash(gram) >> (64 - cache->bits)];
}

ALWAYS_INLINE bool narrow_holds(const struct gram *entry, struct gram gram)
{
    return ((entry->low ^ gram.low) | (entry->high ^ gram.high) << (64 - COUNT_SHIFT)) == 0;
}

ALWAYS_INLINE struct wide_entry *wide_entry(const struct cache *cache, const char *text,
                                            size_t length)
{
    return &cache->wide[gram_hash_long(text, length) >> (64 - cache->bits + WIDE_FEWER_BITS)];
}

/* Returns 0 for a piece that is not there. */
ALWAYS_INLINE size_t cache_recall(const struct cache *cache, const char *text, size_t length)
{
    if (length <= NARROW_BYTES) {
        const struct gram gram = narrow_key(text, length);
        const struct gram *const entry = narrow_entry(cache, gram);
        return narrow_holds(entry, gram) ? (size_t)(entry->high >> COUNT_SHIFT) : 0;
    }
    if (length > WIDE_BYTES)
        return 0;
    const struct wide_entry *const entry = wide_entry(cache, text, length);
    return entry->length == length && memcmp(entry->text, text, length) == 0 ? entry->count : 0;
}

ALWAYS_INLINE void cache_remember(struct cache *cache, const char *text, size_t length,
                                  uint8_t count)
{
    cache->misses++;
    if (length <= NARROW_BYTES) {
        const struct gram gram = narrow_key(text, length);
        *narrow_entry(cache, gram) =
            (struct gram){ gram.low, gram.high | (uint64_t)count << COUNT_SHIFT };
    } else if (length <= WIDE_BYTES) {
        struct wide_entry *const entry = wide_entry(cache, text, length);
        memcpy(entry->text, text, WIDE_BYTES);
        entry->length = (uint8_t)length;
        entry->count = count;
    }
}

/* Starts the read that cache_recall will need; that of a narrow entry is done. */
ALWAYS_INLINE void cache_prefetch(const struct cache *cache, const char *text, size_t length)
{
    if (length > NARROW_BYTES && length <= WIDE_BYTES)
        __builtin_prefetch(wide_entry(cache, text, length));
}

#endif
