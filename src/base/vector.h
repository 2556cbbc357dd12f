/* The few operations that every scan is written in, for each instruction set. A comparison
 * gives a vector of verdicts, which can be combined and then turned into one bit a byte. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#if defined(VECTOR_WANTS_AVX2)
#include <immintrin.h>
#define VECTOR_SIZE 32
#define X86(operation) _mm256_##operation
#define X86_WHOLE(operation) _mm256_##operation##_si256
typedef __m256i vector;
#elif defined(__SSE2__) && !defined(TOON_PORTABLE)
#include <emmintrin.h>
#define VECTOR_SIZE 16
#define X86(operation) _mm_##operation
#define X86_WHOLE(operation) _mm_##operation##_si128
typedef __m128i vector;
#endif

#if defined(X86)
#include "base/vector_x86.h"
#elif defined(__aarch64__) && defined(__AARCH64EL__) && !defined(TOON_PORTABLE)
#include "base/vector_neon.h"
#else
#include "base/vector_portable.h"
#endif

/* A kernel_NAME is written once, and compiled again as avx2_NAME in a file of its own. */
#if defined(__x86_64__) && !defined(TOON_PORTABLE) && !defined(TOON_NO_AVX2)
#define VECTOR_HAS_AVX2
#define WIDEST(name) (__builtin_cpu_supports("avx2") ? avx2_##name : kernel_##name)
#else
#define WIDEST(name) kernel_##name
#endif

#define VECTOR_ALL_BITS (UINT32_MAX >> (32 - VECTOR_SIZE))

ALWAYS_INLINE vector vector_is(vector bytes, char wanted)
{
    return vector_same(bytes, vector_of((uint8_t)wanted));
}

ALWAYS_INLINE vector vector_below(vector bytes, uint8_t limit)
{
    return vector_at_most(bytes, vector_of((uint8_t)(limit - 1)));
}

ALWAYS_INLINE vector vector_from(vector bytes, uint8_t lowest)
{
    return vector_at_most(vector_of(lowest), bytes);
}

ALWAYS_INLINE size_t lowest_bit(uint64_t bits)
{
#if defined(__x86_64__) && !defined(__clang__)
    /* The builtin gives an int, and gcc widens it in the middle of every scan. */
    __asm__("rep bsf %0, %0" : "+r"(bits) : : "cc");
    return bits;
#else
    return (size_t)(unsigned)__builtin_ctzll(bits);
#endif
}

#endif
