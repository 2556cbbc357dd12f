/* SSE2 and AVX2, which differ only in width. Included by vector.h. */
#ifndef BASE_VECTOR_X86_H
#define BASE_VECTOR_X86_H

ALWAYS_INLINE vector vector_load(const char *bytes)
{
    return X86_WHOLE(loadu)((const vector *)(const void *)bytes);
}

ALWAYS_INLINE void vector_copy(char *to, const char *from)
{
    X86_WHOLE(storeu)((vector *)(void *)to, vector_load(from));
}

ALWAYS_INLINE vector vector_of(uint8_t byte)
{
    vector bytes = X86(set1_epi8)((char)byte);
#if VECTOR_SIZE == 32
    /* Hides the constant, which gcc 12 would build anew at each use, in three instructions. */
    __asm__("" : "+x"(bytes));
#endif
    return bytes;
}

ALWAYS_INLINE vector vector_same(vector a, vector b)
{
    return X86(cmpeq_epi8)(a, b);
}

ALWAYS_INLINE vector vector_at_most(vector a, vector b)
{
    return vector_same(X86(min_epu8)(a, b), a);
}

ALWAYS_INLINE vector vector_outside(vector bytes, uint8_t lowest, uint8_t highest)
{
    /* Moves the range to the bottom of the signed bytes. */
    const uint8_t shift = (uint8_t)(0x80 - lowest);
    return X86(cmpgt_epi8)(X86(add_epi8)(bytes, vector_of(shift)),
                           vector_of((uint8_t)(highest + shift)));
}

ALWAYS_INLINE vector vector_or(vector a, vector b)
{
    return X86_WHOLE(or)(a, b);
}

ALWAYS_INLINE vector vector_and(vector a, vector b)
{
    return X86_WHOLE(and)(a, b);
}

ALWAYS_INLINE vector vector_xor(vector a, vector b)
{
    return X86_WHOLE(xor)(a, b);
}

ALWAYS_INLINE uint32_t vector_bits(vector verdicts)
{
    return (uint32_t)X86(movemask_epi8)(verdicts);
}

/* Adds one to each tally whose verdict is true. */
ALWAYS_INLINE vector vector_tally(vector tallies, vector verdicts)
{
    return X86(sub_epi8)(tallies, verdicts);
}

#endif
