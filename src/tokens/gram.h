/* A few bytes of text as two integers, to be hashed and compared without a loop. */
#ifndef TOKENS_GRAM_H
#define TOKENS_GRAM_H

#include "base/endian.h"
#include "base/hash.h"

enum { GRAM_BYTES = 16 };

/* The first byte is the lowest of `low`, and unused bytes are zero. */
struct gram {
    uint64_t low, high;
};

/* Reads GRAM_BYTES, and keeps the first `length` of them. */
ALWAYS_INLINE struct gram gram_of(const char *text, size_t length)
{
    static const uint64_t ones_then_zeros[] = { UINT64_MAX, UINT64_MAX, 0, 0 };
    const uint8_t *const mask = (const uint8_t *)ones_then_zeros + GRAM_BYTES - length;
    return (struct gram){ load_little_endian(text) & load_little_endian(mask),
                          load_little_endian(text + 8) & load_little_endian(mask + 8) };
}

/* The high bits of a hash are the good ones. */
ALWAYS_INLINE uint64_t gram_hash(struct gram gram)
{
    const uint64_t sum = gram.low * HASH_GOLDEN_RATIO + gram.high;
    return (sum ^ sum >> 29) * UINT64_C(0xD6E8FEB86659FD93);
}

/* For text longer than eight bytes. */
ALWAYS_INLINE uint64_t gram_hash_long(const char *text, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i + 8 < length; i += 8)
        hash = gram_hash((struct gram){ hash, load_little_endian(text + i) });
    return gram_hash((struct gram){ hash, load_little_endian(text + length - 8) });
}

#endif
