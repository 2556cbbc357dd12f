/* The scans for long text, written once and compiled for each vector width. */
#ifndef BASE_SCAN_KERNELS_H
#define BASE_SCAN_KERNELS_H

#include "base/scan.h"
#include "base/utf8.h"

size_t avx2_valid_utf8(const char *text, size_t length);
size_t avx2_count_matches(const char *text, size_t length, uint8_t mask, char value);
const char *avx2_shared_escapes(const char *text);

enum { BLOCK = 64, UTF8_BLOCK = 128 };

/* These judge each byte by the three before it. */
ALWAYS_INLINE vector utf8_wrong_lengths(const char *text)
{
    const vector must_continue = vector_or(vector_from(vector_load(text - 1), 0xC0),
                                           vector_or(vector_from(vector_load(text - 2), 0xE0),
                                                     vector_from(vector_load(text - 3), 0xF0)));
    return vector_xor(vector_is(vector_and(vector_load(text), vector_of(0xC0)), '\x80'),
                      must_continue);
}

/* Most first bytes allow any continuation. */
ALWAYS_INLINE vector utf8_fussy_starts(const char *text)
{
    const vector before = vector_load(text - 1);
    return vector_or(vector_or(vector_is(vector_and(before, vector_of(0xFE)), '\xC0'),
                               vector_from(before, 0xF0)),
                     vector_or(vector_is(before, '\xE0'), vector_is(before, '\xED')));
}

ALWAYS_INLINE vector utf8_wrong_values(const char *text)
{
    const vector byte = vector_load(text);
    const vector before = vector_load(text - 1);
    const vector never_valid = vector_or(vector_is(vector_and(before, vector_of(0xFE)), '\xC0'),
                                         vector_from(before, 0xF5));
    const vector overlong =
        vector_or(vector_and(vector_is(before, '\xE0'), vector_below(byte, 0xA0)),
                  vector_and(vector_is(before, '\xF0'), vector_below(byte, 0x90)));
    const vector surrogate = vector_and(vector_is(before, '\xED'), vector_from(byte, 0xA0));
    const vector too_large = vector_and(vector_is(before, '\xF4'), vector_from(byte, 0x90));
    return vector_or(vector_or(never_valid, overlong), vector_or(surrogate, too_large));
}

ALWAYS_INLINE bool block_is_utf8(const char *text)
{
    vector all = vector_load(text - 3);
#pragma GCC unroll 8
    for (size_t i = 0; i < UTF8_BLOCK; i += VECTOR_SIZE)
        all = vector_or(all, vector_load(text + i));
    if (LIKELY(!vector_bits(vector_from(all, 0x80))))
        return true;
    vector faults = vector_of(0), fussy = vector_of(0);
#pragma GCC unroll 4
    for (size_t i = 0; i < UTF8_BLOCK; i += VECTOR_SIZE) {
        faults = vector_or(faults, utf8_wrong_lengths(text + i));
        fussy = vector_or(fussy, utf8_fussy_starts(text + i));
    }
    if (vector_bits(fussy))
        for (size_t i = 0; i < UTF8_BLOCK; i += VECTOR_SIZE)
            faults = vector_or(faults, utf8_wrong_values(text + i));
    return !vector_bits(faults);
}

/* Passes whole characters from `offset` until it reaches `goal` or a fault. */
static inline size_t pass_characters(const char *text, size_t length, size_t offset, size_t goal)
{
    uint32_t ignored;
    size_t size;
    while (offset < goal && (size = utf8_decode(text + offset, length - offset, &ignored)))
        offset += size;
    return offset;
}

static inline size_t kernel_valid_utf8(const char *text, size_t length)
{
    size_t offset = pass_characters(text, length, 0, 3);
    if (offset < 3)
        return offset;
    while (length - offset >= UTF8_BLOCK && block_is_utf8(text + offset))
        offset += UTF8_BLOCK;
    return pass_characters(text, length, utf8_boundary(text, offset - 1), length);
}

/* Counts the bytes that equal `value` once masked. */
static inline size_t kernel_count_matches(const char *text, size_t length, uint8_t mask, char value)
{
    size_t count = 0;
    size_t offset = 0;
    while (length - offset >= VECTOR_SIZE) {
        const size_t left = (length - offset) / VECTOR_SIZE;
        vector tallies = vector_of(0);
#pragma GCC unroll 4
        for (size_t round = left < UINT8_MAX ? left : UINT8_MAX; round > 0; round--) {
            const vector masked = vector_and(vector_load(text + offset), vector_of(mask));
            tallies = vector_tally(tallies, vector_is(masked, value));
            offset += VECTOR_SIZE;
        }
        uint8_t lanes[VECTOR_SIZE];
        memcpy(lanes, &tallies, sizeof lanes);
        for (size_t i = 0; i < VECTOR_SIZE; i++)
            count += lanes[i];
    }
    for (; offset < length; offset++)
        count += ((uint8_t)text[offset] & mask) == (uint8_t)value;
    return count;
}

/* In a run of backslashes every other one, from the first, starts an escape. Adding a run's
 * first bit to it clears the run, which tells runs that start on even bits from the rest. */
ALWAYS_INLINE uint64_t escape_starts(uint64_t backslashes)
{
    const uint64_t even = UINT64_C(0x5555555555555555);
    const uint64_t run_starts = backslashes & ~(backslashes << 1);
    const uint64_t odd_runs = backslashes & (backslashes + (run_starts & even));
    return (backslashes & ~odd_runs & even) | (odd_runs & ~even);
}

static inline const char *kernel_shared_escapes(const char *text)
{
    for (uint64_t carried = 0;; text += BLOCK) {
        uint64_t backslashes = 0, ends = 0, shared = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < BLOCK; i += VECTOR_SIZE) {
            const vector bytes = vector_load(text + i);
            const vector quote = vector_is(bytes, '"');
            const vector backslash = vector_is(bytes, '\\');
            const vector letter = vector_or(
                vector_is(bytes, 'n'), vector_or(vector_is(bytes, 'r'), vector_is(bytes, 't')));
            backslashes |= (uint64_t)vector_bits(backslash) << i;
            ends |= (uint64_t)vector_bits(vector_or(quote, vector_below(bytes, ' '))) << i;
            shared |= (uint64_t)vector_bits(vector_or(letter, vector_or(quote, backslash))) << i;
        }
        const uint64_t starts = escape_starts(backslashes & ~carried);
        const uint64_t escaped = starts << 1 | carried;
        const uint64_t stops = (ends & ~escaped) | (escaped & ~shared);
        if (stops)
            return text + lowest_bit(stops);
        carried = starts >> (BLOCK - 1);
    }
}

#endif
