/* Numbers as decimal text. They are respelled, and never rounded. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/buffer.h"
#include "base/event.h"
#include "base/scan.h"
#include "base/span.h"

/* Whether the text is exactly a number in JSON's grammar, which is TOON's too. */
bool number_is_valid(const char *text, size_t length);

/* Replaces the buffer's text with the canonical form of a valid number. False if memory ran out. */
bool number_canonical(const char *text, size_t length, struct buffer *canonical);

/* The event for a valid number in padded text. A canonical form goes in `scratch`. False if memory
 * ran out. */
static inline bool number_event(const char *text, size_t length, bool as_spelled,
                                struct buffer *scratch, struct event *event)
{
    if (!as_spelled && !number_canonical(text, length, scratch))
        return false;
    *event = as_spelled ? event_of(TOON_NUMBER, text, length, SPELLING_CLEAN)
                        : event_of(TOON_NUMBER, scratch->bytes, scratch->length, SPELLING_CLEAN);
    return true;
}

/* For valid numbers. The first orders them as strcmp does, exactly up to exponents of 18 digits. */
int number_compare(struct span a, struct span b);
bool number_is_integer(struct span number);

/* Exactly. Nothing is a multiple of 0, or of a divisor with over 18 significant digits. */
bool number_is_multiple(struct span number, struct span divisor);

/* Near enough for comparing, whatever the locale. */
long double number_value(struct span number);

/* The same for every spelling of a value. */
uint64_t number_hash(uint64_t seed, struct span number);

/* The length of the everyday number that starts padded text, if it is already canonical, else 0.
 * The caller checks that the lexeme ends there. */
ALWAYS_INLINE size_t number_match_canonical(const char *text)
{
    /* Leaving out the first byte, so that the end does not wait for the sign. */
    const uint64_t stops = scan_non_digits(text + 1);
    const char *const point = text + 1 + lowest_bit(stops);
    const char *const digits = text + (text[0] == '-');
    if ((uint8_t)(*digits - '1') > 8 &&
        UNLIKELY(*digits != '0' || point != digits + 1 || memcmp(digits, "0.000000", 8) == 0 ||
                 (digits > text && *point != '.')))
        return 0;
    if (UNLIKELY(lowest_bit(stops) >= 21))
        return 0;
    if (*point != '.')
        return (size_t)(point - text);
    const size_t last = lowest_bit(stops & (stops - 1));
    return LIKELY((uint8_t)(text[last] - '1') <= 8) ? last + 1 : 0;
}

#endif
