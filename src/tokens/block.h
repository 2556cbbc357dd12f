/* A block of ASCII at once, with one bit a byte. `bits << 1` is the bytes that follow those in
 * `bits`. */
#ifndef TOKENS_BLOCK_H
#define TOKENS_BLOCK_H

#include "base/vector.h"
#include "tokens/tokenizer.h"

struct byte_masks {
    uint64_t letters, capitals, digits, white, spaces, newlines, slashes, apostrophes, controls,
        non_ascii;
};

ALWAYS_INLINE vector within(vector bytes, uint8_t lowest, uint8_t highest)
{
    return vector_and(vector_from(bytes, lowest), vector_at_most(bytes, vector_of(highest)));
}

ALWAYS_INLINE uint64_t bits_at(vector verdicts, size_t offset)
{
    return (uint64_t)vector_bits(verdicts) << offset;
}

ALWAYS_INLINE struct byte_masks classify(const char *text)
{
    struct byte_masks block = { 0 };
#pragma GCC unroll 8
    for (size_t i = 0; i < SPLIT_BLOCK; i += VECTOR_SIZE) {
        const vector bytes = vector_load(text + i);
        const vector spaces = vector_is(bytes, ' ');
        block.letters |= bits_at(within(vector_or(bytes, vector_of(0x20)), 'a', 'z'), i);
        block.capitals |= bits_at(within(bytes, 'A', 'Z'), i);
        block.digits |= bits_at(within(bytes, '0', '9'), i);
        block.white |= bits_at(vector_or(spaces, within(bytes, '\t', '\r')), i);
        block.spaces |= bits_at(spaces, i);
        block.newlines |= bits_at(vector_or(vector_is(bytes, '\n'), vector_is(bytes, '\r')), i);
        block.slashes |= bits_at(vector_is(bytes, '/'), i);
        block.apostrophes |= bits_at(vector_is(bytes, '\''), i);
        block.controls |= bits_at(vector_or(vector_below(bytes, ' '), vector_is(bytes, 0x7F)), i);
        block.non_ascii |= bits_at(vector_from(bytes, 0x80), i);
    }
    return block;
}

ALWAYS_INLINE uint64_t run_starts(uint64_t bits)
{
    return bits & ~(bits << 1);
}

/* Every third digit of each run. The stride doubles, and `spans` is the digits that have a whole
 * stride of digits before them. */
ALWAYS_INLINE uint64_t digit_starts(uint64_t digits)
{
    uint64_t starts = run_starts(digits);
    uint64_t spans = digits & digits << 1 & digits << 2 & digits << 3;
#pragma GCC unroll 5
    for (unsigned stride = 3; stride < SPLIT_BLOCK; stride *= 2) {
        starts |= starts << stride & spans;
        spans &= spans << stride;
    }
    return starts;
}

/* Otherwise a block would settle too little to pay. */
ALWAYS_INLINE bool starts_with_ascii(const char *text)
{
    return vector_bits(vector_from(vector_load(text), 0x80)) == 0;
}

/* Writes in rounds, and so past the last, to spare a mispredicted branch for each block. */
ALWAYS_INLINE size_t write_bounds(uint32_t *bounds, size_t offset, uint64_t starts)
{
    size_t count = 0;
    for (uint32_t *round = bounds; starts; round += 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            round[i] = (uint32_t)(offset + lowest_bit(starts | UINT64_C(1) << 63));
            count += starts != 0;
            starts &= starts - 1;
        }
    }
    return count;
}

#endif
