/* A few bytes of text as two integers, to be hashed and compared without a loop. */
#ifndef TOKENS_GRAM_H
#define TOKENS_GRAM_H

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum { GRAM_BYTES = 16 };

/* The first byte is the lowest of `low`, and unused bytes are zero. */
struct gram {
    uint64_t low, high;
};

ALWAYS_INLINE uint64_t gram_word(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Reads GRAM_BYTES, and keeps the first `length` of them. */
ALWAYS_INLINE struct gram gram_of(const char *text, size_t length)
{
    static const uint64_t ones_then_zeros[] = { UINT64_MAX, UINT64_MAX, 0, 0 };
    const uint8_t *const mask = (const uint8_t *)ones_then_zeros + GRAM_BYTES - length;
    return (struct gram){ gram_word(text) & gram_word(mask),
                          gram_word(text + 8) & gram_word(mask + 8) };
}

/* The high bits of a hash are the good ones. */
ALWAYS_INLINE uint64_t gram_hash(struct gram gram)
{
    const uint64_t sum = gram.low * UINT64_C(0x9E3779B97F4A7C15) + gram.high;
    return (sum ^ sum >> 29) * UINT64_C(0xD6E8FEB86659FD93);
}

/* For text longer than eight bytes. */
ALWAYS_INLINE uint64_t gram_hash_long(const char *text, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i + 8 < length; i += 8)
        hash = gram_hash((struct gram){ hash, gram_word(text + i) });
    return gram_hash((struct gram){ hash, gram_word(text + length - 8) });
}

#endif
