/* Eight bytes in an integer, for any processor. A verdict is the top bit of its byte.
 * Included by vector.h. */
#ifndef BASE_VECTOR_PORTABLE_H
#define BASE_VECTOR_PORTABLE_H

#include "base/endian.h"

#define VECTOR_SIZE 8
typedef uint64_t vector;

#define TOP_BITS UINT64_C(0x8080808080808080)

ALWAYS_INLINE vector vector_load(const char *bytes)
{
    return load_little_endian(bytes);
}

ALWAYS_INLINE void vector_copy(char *to, const char *from)
{
    memcpy(to, from, VECTOR_SIZE);
}

ALWAYS_INLINE vector vector_of(uint8_t byte)
{
    return byte * UINT64_C(0x0101010101010101);
}

ALWAYS_INLINE vector vector_same(vector a, vector b)
{
    const vector different = a ^ b;
    return ~(((different & ~TOP_BITS) + ~TOP_BITS) | different) & TOP_BITS;
}

ALWAYS_INLINE vector vector_at_most(vector a, vector b)
{
    /* The low seven bits decide only where the top bits agree. */
    const vector by_low_bits = (b | TOP_BITS) - (a & ~TOP_BITS);
    return ((~a & b) | (~(a ^ b) & by_low_bits)) & TOP_BITS;
}

ALWAYS_INLINE vector vector_outside(vector bytes, uint8_t lowest, uint8_t highest)
{
    return (vector_at_most(vector_of(lowest), bytes) & vector_at_most(bytes, vector_of(highest))) ^
           TOP_BITS;
}

ALWAYS_INLINE vector vector_or(vector a, vector b)
{
    return a | b;
}

ALWAYS_INLINE vector vector_and(vector a, vector b)
{
    return a & b;
}

ALWAYS_INLINE vector vector_xor(vector a, vector b)
{
    return a ^ b;
}

ALWAYS_INLINE uint32_t vector_bits(vector verdicts)
{
    return (uint32_t)((verdicts & TOP_BITS) * UINT64_C(0x0002040810204081) >> 56);
}

ALWAYS_INLINE vector vector_tally(vector tallies, vector verdicts)
{
    return tallies + (verdicts >> 7);
}

#endif
