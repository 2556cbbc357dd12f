/* Numbers as decimal text. They are respelled, and never rounded. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/buffer.h"
#include "base/scan.h"
#include "base/span.h"

/* Whether the text is exactly a number in JSON's grammar, which is TOON's too. */
bool number_is_valid(const char *text, size_t length);

/* Replaces the buffer's text with the canonical form of a valid number. False if memory ran out. */
bool number_canonical(const char *text, size_t length, struct buffer *canonical);

/* For valid numbers. The first orders them as strcmp does, exactly up to exponents of 18 digits. */
int number_compare(struct span a, struct span b);
bool number_is_integer(struct span number);

/* The length of the everyday number that starts padded text, if it is already canonical, else 0.
 * The caller checks that the lexeme ends there. */
ALWAYS_INLINE size_t number_match_canonical(const char *text)
{
    const size_t sign = text[0] == '-';
    const uint64_t stops = scan_non_digits(text) & ~(uint64_t)sign;
    const size_t point = lowest_bit(stops);
    const size_t digits = point - sign;
    const bool starts_with_zero = text[sign] == '0';
    if (UNLIKELY(digits - 1 >= 21 || (starts_with_zero & (digits > 1))))
        return 0;
    if (text[point] != '.')
        return UNLIKELY(sign & starts_with_zero) ? 0 : point;
    const size_t end = lowest_bit(stops & (stops - 1));
    if (UNLIKELY((uint8_t)(text[end - 1] - '1') > 8 || memcmp(text + sign, "0.000000", 8) == 0))
        return 0;
    return end;
}

#endif
