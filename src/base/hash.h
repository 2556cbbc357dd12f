/* Hashing under a secret seed, so that no input can be made to collide. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

/* Differs from run to run. No output may depend on it. */
uint64_t hash_seed(void);

uint64_t hash_text(uint64_t seed, const char *text, size_t length);

/* Folds the two halves of the full product. */
static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    const uint64_t cross = (a >> 32) * (uint32_t)b + (b >> 32) * (uint32_t)a;
    return a * b ^ ((a >> 32) * (b >> 32) + (cross >> 32));
#endif
}

#endif
