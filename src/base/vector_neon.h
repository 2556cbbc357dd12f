/* NEON. Included by vector.h. */
#ifndef BASE_VECTOR_NEON_H
#define BASE_VECTOR_NEON_H

#include <arm_neon.h>

#define VECTOR_SIZE 16
typedef uint8x16_t vector;

ALWAYS_INLINE vector vector_load(const char *bytes)
{
    return vld1q_u8((const uint8_t *)bytes);
}

ALWAYS_INLINE void vector_copy(char *to, const char *from)
{
    memcpy(to, from, VECTOR_SIZE);
}

ALWAYS_INLINE vector vector_of(uint8_t byte)
{
    return vdupq_n_u8(byte);
}

ALWAYS_INLINE vector vector_same(vector a, vector b)
{
    return vceqq_u8(a, b);
}

ALWAYS_INLINE vector vector_at_most(vector a, vector b)
{
    return vcleq_u8(a, b);
}

ALWAYS_INLINE vector vector_outside(vector bytes, uint8_t lowest, uint8_t highest)
{
    return vcgtq_u8(vsubq_u8(bytes, vector_of(lowest)), vector_of((uint8_t)(highest - lowest)));
}

ALWAYS_INLINE vector vector_or(vector a, vector b)
{
    return vorrq_u8(a, b);
}

ALWAYS_INLINE vector vector_and(vector a, vector b)
{
    return vandq_u8(a, b);
}

ALWAYS_INLINE vector vector_xor(vector a, vector b)
{
    return veorq_u8(a, b);
}

ALWAYS_INLINE uint32_t vector_bits(vector verdicts)
{
    const vector weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    const vector bits = vandq_u8(verdicts, weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

ALWAYS_INLINE vector vector_tally(vector tallies, vector verdicts)
{
    return vsubq_u8(tallies, verdicts);
}

#endif
