/* A sink that estimates the tokens of a long text from slices of it, and counts a short one. */
#ifndef PACK_GAUGE_H
#define PACK_GAUGE_H

#include "toon_tokens.h"

/* Rival layouts write much of the same text, so a scale remembers counts by the text's hash. The
 * function is a pointer so that unpacking, which shares the devices, links no tokenizer. */
struct scale {
    bool (*count)(struct toon_counter *counter, const char *text, size_t length, uint64_t *tokens);
    struct toon_counter *counter;
    uint64_t seed;
    struct weight {
        uint64_t hash, tokens;
    } known[1024];
};

/* Set the scale and the error, and zero the rest. */
struct gauge {
    struct scale *scale;
    struct toon_error *error;
    uint64_t tokens, slices;
};

/* For valid UTF-8, which may start and end inside a character. */
uint64_t gauge_count(const struct gauge *gauge, const char *text, size_t length);
void gauge_add(struct gauge *gauge, const char *text, size_t length);
struct toon_sink gauge_sink(struct gauge *gauge);

/* The share of `tokens` by which the true count is all but sure not to differ. */
double gauge_margin(const struct gauge *gauge);

#endif
