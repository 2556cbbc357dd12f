/* The inside of a quoted string, in the dialects of JSON and TOON. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/buffer.h"
#include "base/event.h"
#include "base/output.h"
#include "base/scan.h"

enum dialect {
    DIALECT_JSON,
    DIALECT_TOON,
    DIALECT_TOON_3, /* has no \u, so other controls are written raw */
};

/* Matches the string that opens at `quote` in padded text, if it closes there and holds only
 * what both formats spell alike. Returns what follows it, or NULL. */
ALWAYS_INLINE const char *escape_match_string(const char *quote, struct event *event)
{
    const char *const text = quote + 1;
    const char *stop;
    enum spelling spelling = SPELLING_CLEAN;
    if (UNLIKELY(!scan_to_quote(text, &stop))) {
        stop = scan_shared_escapes(stop);
        spelling = SPELLING_ESCAPED;
        if (*stop != '"')
            return NULL;
    }
    if (UNLIKELY((size_t)(stop - text) > TOON_MAX_TOKEN))
        return NULL;
    *event = event_of(TOON_STRING, text, (size_t)(stop - text), spelling);
    return stop + 1;
}

struct escape_stop {
    const char *at;    /* the closing quote, a line's end, the text's end, or the fault */
    const char *fault; /* NULL unless something there is refused */
};

/* An escape takes at most this many bytes, so a fault nearer than that to the end of a window may
 * be only the cut. */
enum { LONGEST_ESCAPE = sizeof "\\ud83d\\ude00" - 1 };

/* Replaces the buffer's text with the value of a string whose inside starts at `text`. `end` is
 * the string's closing quote or the NUL after padded text. False if memory ran out. */
bool escape_decode(const char *text, const char *end, enum dialect dialect, struct buffer *value,
                   struct escape_stop *stop);

/* Makes a SPELLING_ESCAPED event SPELLING_RAW, with its text in `value`. */
bool escape_resolve(struct event *event, struct buffer *value, struct toon_error *error);

enum { UNICODE_ESCAPE = sizeof "\\u0000" - 1 };

static inline char *escape_put_unit(char *to, uint32_t unit)
{
    static const char digits[] = "0123456789abcdef";
    const char escape[UNICODE_ESCAPE] = { '\\',
                                          'u',
                                          digits[unit >> 12],
                                          digits[unit >> 8 & 0xF],
                                          digits[unit >> 4 & 0xF],
                                          digits[unit & 0xF] };
    memcpy(to, escape, sizeof escape);
    return to + sizeof escape;
}

/* Puts a character as \u and four digits, or as a surrogate pair of those. Returns their end. */
static inline char *escape_put_unicode(char *to, uint32_t code)
{
    if (code <= 0xFFFF)
        return escape_put_unit(to, code);
    to = escape_put_unit(to, 0xD800 + ((code - 0x10000) >> 10));
    return escape_put_unit(to, 0xDC00 + (code & 0x3FF));
}

/* Needs no padding. */
bool escape_is_needed(const char *text, size_t length);

/* Writes a string between quotes, or only what would stand between them. */
void escape_write_inside(struct output *output, struct event string, enum dialect dialect);
void escape_write(struct output *output, struct event string, enum dialect dialect);

#endif
