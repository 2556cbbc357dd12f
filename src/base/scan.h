/* Searching text a vector at a time. The inline scans suit short runs and use the processor's
 * baseline instructions; the others pick AVX2 at run time.
 *
 * A scan that takes no length stops at the NUL that ends the text, and reads into the PADDING
 * after it. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include <stdbool.h>

#include "base/vector.h"

/* The length of the longest prefix that is whole, well-formed UTF-8. Needs no padding. */
size_t scan_valid_utf8(const char *text, size_t length);

/* Neither needs padding. */
size_t scan_count_newlines(const char *text, size_t length);
size_t scan_count_characters(const char *text, size_t length);

/* Passes the inside of a quoted string, with the escapes that JSON and TOON share. Stops at the
 * closing quote, or at a control character, or after the backslash of another escape. */
const char *scan_shared_escapes(const char *text);

/* What cannot stand between quotes unescaped. */
ALWAYS_INLINE vector must_escape(vector bytes)
{
    return vector_or(vector_or(vector_is(bytes, '"'), vector_is(bytes, '\\')),
                     vector_below(bytes, ' '));
}

ALWAYS_INLINE const char *scan_to_escape(const char *text)
{
    uint32_t found;
    while (!(found = vector_bits(must_escape(vector_load(text)))))
        text += VECTOR_SIZE;
    return text + lowest_bit(found);
}

/* False if a backslash or a control character comes first. `stop` is then at or before it. */
ALWAYS_INLINE bool scan_to_quote(const char *text, const char **stop)
{
    for (;; text += VECTOR_SIZE) {
        const vector bytes = vector_load(text);
        const uint32_t quotes = vector_bits(vector_is(bytes, '"'));
        const uint32_t others =
            vector_bits(vector_or(vector_is(bytes, '\\'), vector_below(bytes, ' ')));
        if (UNLIKELY(others & (quotes - 1))) {
            *stop = text;
            return false;
        }
        if (LIKELY(quotes)) {
            *stop = text + lowest_bit(quotes);
            return true;
        }
    }
}

/* Stops at `a` and `b`, besides where scan_to_escape stops. */
ALWAYS_INLINE const char *scan_to_either(const char *text, char a, char b)
{
    for (;; text += VECTOR_SIZE) {
        const vector bytes = vector_load(text);
        const vector either = vector_or(vector_is(bytes, a), vector_is(bytes, b));
        const uint32_t found = vector_bits(vector_or(either, must_escape(bytes)));
        if (found)
            return text + lowest_bit(found);
    }
}

ALWAYS_INLINE const char *scan_past_spaces(const char *text)
{
    uint32_t other;
    while (!(other = vector_bits(vector_is(vector_load(text), ' ')) ^ VECTOR_ALL_BITS))
        text += VECTOR_SIZE;
    return text + lowest_bit(other);
}

/* One bit for each of the next 32 bytes that is not a digit. The bits above those are set. */
ALWAYS_INLINE uint64_t scan_non_digits(const char *text)
{
    uint64_t others = ~(uint64_t)UINT32_MAX;
#pragma GCC unroll 4
    for (size_t i = 0; i < 32; i += VECTOR_SIZE)
        others |= (uint64_t)vector_bits(vector_outside(vector_load(text + i), '0', '9')) << i;
    return others;
}

/* One bit for each of the next 32 bytes that is not the same in both. */
ALWAYS_INLINE uint32_t scan_differences(const char *a, const char *b)
{
    uint32_t same = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < 32; i += VECTOR_SIZE)
        same |= vector_bits(vector_same(vector_load(a + i), vector_load(b + i))) << i;
    return ~same;
}

/* Whether padded text holds a colon, a bracket, a brace or the delimiter. */
ALWAYS_INLINE bool scan_has_punctuation(const char *text, size_t length, char delimiter)
{
    for (size_t i = 0; i < length; i += VECTOR_SIZE) {
        const vector bytes = vector_load(text + i);
        const vector braces = vector_or(bytes, vector_of('{' ^ '['));
        const uint32_t found =
            vector_bits(vector_or(vector_or(vector_is(braces, '{'), vector_is(braces, '}')),
                                  vector_or(vector_is(bytes, ':'), vector_is(bytes, delimiter))));
        if (found)
            return i + lowest_bit(found) < length;
    }
    return false;
}

/* Compares padded texts, and reads no further than the vector that holds a difference. */
ALWAYS_INLINE bool scan_equal(const char *a, const char *b, size_t length)
{
    for (size_t i = 0;; i += VECTOR_SIZE) {
        const uint64_t same = vector_bits(vector_same(vector_load(a + i), vector_load(b + i)));
        const size_t run = lowest_bit(~same);
        if (LIKELY(i + run >= length))
            return true;
        if (run < VECTOR_SIZE)
            return false;
    }
}

#endif
