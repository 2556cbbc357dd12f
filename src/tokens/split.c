/* The rules of split_first.c for a block of ASCII at once, with one bit a byte. `bits << 1` is
 * the bytes that follow those in `bits`. Whatever this cannot settle is left to split_first. */
#include "tokens/split.h"

#include "base/vector.h"

struct block {
    uint64_t letters, capitals, digits, white, spaces, newlines, slashes, apostrophes, non_ascii;
};

ALWAYS_INLINE vector within(vector bytes, uint8_t lowest, uint8_t highest)
{
    return vector_and(vector_from(bytes, lowest), vector_at_most(bytes, vector_of(highest)));
}

ALWAYS_INLINE uint64_t bits_at(vector verdicts, size_t offset)
{
    return (uint64_t)vector_bits(verdicts) << offset;
}

ALWAYS_INLINE struct block classify(const char *text)
{
    struct block block = { 0 };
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

/* A run of white space is cut after its last line break, and before its last blank. */
ALWAYS_INLINE uint64_t white_starts(uint64_t white, uint64_t newlines)
{
    const uint64_t blanks = white & ~newlines;
    uint64_t indents = blanks & newlines << 1;
    for (uint64_t inner = blanks & newlines >> 1; inner; inner = blanks & inner >> 1)
        indents &= ~inner;
    return run_starts(white) | indents | (blanks & ~(white >> 1));
}

/* The starts of pieces, other than the first, that nothing further on can change. *obstacle is
 * the first byte that only split_first can pass, or 0. */
ALWAYS_INLINE uint64_t settled_starts(bool o200k, const char *text, size_t length, size_t *obstacle)
{
    const struct block block = classify(text);
    uint64_t symbols = ~(block.letters | block.digits | block.white);

    /* The carry of an addition runs from the line break after a symbol to the end of its tail. */
    const uint64_t tail_starts = block.newlines & symbols << 1;
    const uint64_t in_tail = block.newlines | (o200k ? block.slashes : 0);
    const uint64_t tails = (in_tail & ~(in_tail + tail_starts)) | tail_starts;
    const uint64_t white = block.white & ~tails;
    symbols &= ~tails;

    const uint64_t symbol_starts = run_starts(symbols) & ~(block.spaces << 1);
    const uint64_t prefixes = symbol_starts | (white & ~block.newlines);
    uint64_t starts = symbol_starts | digit_starts(block.digits) |
                      white_starts(white, block.newlines & ~tails) |
                      (run_starts(block.letters) & ~(prefixes << 1));
    if (o200k)
        starts |= block.capitals & (block.letters & ~block.capitals) << 1;

    uint64_t obstacles =
        block.non_ascii | (block.apostrophes & (o200k ? block.letters << 1 : symbol_starts));
    if (length < SPLIT_BLOCK)
        obstacles |= UINT64_C(1) << length;
    *obstacle = obstacles ? lowest_bit(obstacles) : 0;
    /* How white space is cut depends on what follows it. */
    const uint64_t solid = (obstacles - 1) & ~obstacles & ~white;
    return starts & UINT64_MAX >> __builtin_clzll(solid | 1) & ~UINT64_C(1);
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

void split(enum toon_tokenizer tokenizer, const char *text, size_t length, struct pieces *pieces)
{
    const bool o200k = tokenizer == TOON_O200K_BASE;
    size_t count = 0, at = 0, clear_from = 0;
    pieces->bounds[0] = 0;
    while (at < length && count < SPLIT_BATCH) {
        uint64_t starts = 0;
        if (at >= clear_from && vector_bits(vector_from(vector_load(text + at), 0x80)) == 0) {
            size_t obstacle;
            starts = settled_starts(o200k, text + at, length - at, &obstacle);
            clear_from = at + obstacle + 1;
        }
        if (starts) {
            count += write_bounds(pieces->bounds + count + 1, at, starts);
            at += (size_t)(63 - __builtin_clzll(starts));
        } else {
            at += split_first(tokenizer, text + at, length - at);
            pieces->bounds[++count] = (uint32_t)at;
        }
    }
    pieces->count = count;
}
