/* A sink that estimates the tokens of a long text from slices of it, and counts a short one. */
#ifndef PACK_LAYOUT_ESTIMATOR_H
#define PACK_LAYOUT_ESTIMATOR_H

#include "toon_tokens.h"

/* Layouts of one value write much of the same text, so counts are remembered by the text's hash.
 * The function is a pointer so that unpacking, which shares the transforms, links no tokenizer. */
struct count_cache {
    bool (*count)(struct toon_counter *counter, const char *text, size_t length, uint64_t *tokens);
    struct toon_counter *counter;
    uint64_t seed;
    struct known_count {
        uint64_t hash, tokens;
    } known[1024];
};

/* Set the cache and the error, and zero the rest. */
struct estimator {
    struct count_cache *cache;
    struct toon_error *error;
    uint64_t tokens, slices;
};

/* For valid UTF-8, which may start and end inside a character. */
uint64_t estimator_count(const struct estimator *estimator, const char *text, size_t length);
void estimator_add(struct estimator *estimator, const char *text, size_t length);
struct toon_sink estimator_sink(struct estimator *estimator);

/* The share of `tokens` by which the true count is all but sure not to differ. */
double estimator_margin(const struct estimator *estimator);

#endif
