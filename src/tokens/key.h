/* A few bytes of text as two integers, to be hashed and compared without a loop. */
#ifndef TOKENS_KEY_H
#define TOKENS_KEY_H

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum { KEY_BYTES = 16 };

/* The first byte is the lowest of `low`, and unused bytes are zero. */
struct key {
    uint64_t low, high;
};

ALWAYS_INLINE uint64_t key_word(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Reads KEY_BYTES, and keeps the first `length` of them. */
ALWAYS_INLINE struct key key_of(const char *text, size_t length)
{
    static const uint64_t ones_then_zeros[] = { UINT64_MAX, UINT64_MAX, 0, 0 };
    const uint8_t *const mask = (const uint8_t *)ones_then_zeros + KEY_BYTES - length;
    return (struct key){ key_word(text) & key_word(mask), key_word(text + 8) & key_word(mask + 8) };
}

/* The high bits of a hash are the good ones. */
ALWAYS_INLINE uint64_t key_hash(struct key key)
{
    const uint64_t sum = key.low * UINT64_C(0x9E3779B97F4A7C15) + key.high;
    return (sum ^ sum >> 29) * UINT64_C(0xD6E8FEB86659FD93);
}

/* For text longer than eight bytes. */
ALWAYS_INLINE uint64_t key_hash_long(const char *text, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i + 8 < length; i += 8)
        hash = key_hash((struct key){ hash, key_word(text + i) });
    return key_hash((struct key){ hash, key_word(text + length - 8) });
}

#endif
