/* Runs of digits, as whole numbers without a sign. number.h has the numbers of JSON and TOON. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include "base/span.h"

/* Takes the decimal digits that start the text, which may be none. */
static inline struct span take_digits(struct span *text)
{
    const char *const start = text->text, *const end = span_end(*text), *at = start;
    while (at < end && is_digit(*at))
        at++;
    *text = span_between(at, end);
    return span_between(start, at);
}

/* In base 10 or 16. UINT64_MAX if the text is empty, holds anything else, or is about that large,
 * so one comparison with a limit refuses all of those. */
static inline uint64_t digits_value(struct span digits, unsigned base)
{
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        const char byte = digits.text[i];
        if (!(base == 16 ? is_hex_digit(byte) : is_digit(byte)) || value >= UINT64_MAX / base)
            return UINT64_MAX;
        value =
            value * base + (unsigned)(is_digit(byte) ? byte - '0' : lower_case(byte) - 'a' + 10);
    }
    return digits.length > 0 ? value : UINT64_MAX;
}

#endif
