/* The tokens in each piece. Most pieces come again and again, so their counts are remembered. */
#ifndef TOKENS_CACHE_H
#define TOKENS_CACHE_H

#include "tokens/split.h"
#include "tokens/vocabulary.h"

/* Zeroed but for the vocabulary is empty. A piece has one place, and evicts what was there. The
 * tables grow with use up to a fixed size, since fresh pages cost a short text more than they
 * save it. */
struct cache {
    const struct vocabulary *vocabulary;
    struct key *narrow;
    struct wide_entry *wide;
    unsigned bits; /* of a place among the narrow entries */
    size_t misses; /* since the tables last grew */
};

/* Adds the tokens of the pieces to *tokens. Returns false when memory runs out. */
bool cache_count(struct cache *cache, const char *text, const struct pieces *pieces,
                 uint64_t *tokens);

/* Leaves it empty. */
void cache_free(struct cache *cache);

#endif
