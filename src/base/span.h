/* A stretch of someone else's text. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <string.h>

#include "base/literal.h"

struct span {
    const char *text;
    size_t length;
};

#define NO_BREAK_SPACE "\xC2\xA0"

/* For "%.*s". */
#define SPAN_QUOTED(span) error_quotable((span).text, (span).length), (span).text

static inline struct span span_of(const char *text)
{
    return (struct span){ text, strlen(text) };
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span span)
{
    return span.text + span.length;
}

/* Without its first `front` and last `back` bytes. */
static inline struct span span_inside(struct span span, size_t front, size_t back)
{
    return (struct span){ span.text + front, span.length - front - back };
}

static inline bool is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline struct span span_trim(struct span span)
{
    while (span.length > 0 && is_blank(span.text[0]))
        span = span_inside(span, 1, 0);
    while (span.length > 0 && is_blank(span.text[span.length - 1]))
        span.length--;
    return span;
}

static inline bool byte_is_among(char byte, const char *bytes)
{
    while (*bytes && *bytes != byte)
        bytes++;
    return *bytes;
}

/* Without any of `bytes` at either end. */
static inline struct span span_strip(struct span span, const char *bytes)
{
    while (span.length > 0 && byte_is_among(span.text[0], bytes))
        span = span_inside(span, 1, 0);
    while (span.length > 0 && byte_is_among(span.text[span.length - 1], bytes))
        span.length--;
    return span;
}

static inline size_t span_count(struct span span, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < span.length; i++)
        count += span.text[i] == byte;
    return count;
}

static inline const char *span_find(struct span span, char byte)
{
    return span.length > 0 ? memchr(span.text, byte, span.length) : NULL;
}

/* Up to the first newline, or all of it. */
static inline struct span span_first_line(struct span span)
{
    const char *const newline = span_find(span, '\n');
    return newline ? span_between(span.text, newline) : span;
}

/* What follows the first newline, or nothing. */
static inline struct span span_after_line(struct span span)
{
    const char *const newline = span_find(span, '\n');
    return newline ? span_between(newline + 1, span_end(span)) : span_inside(span, span.length, 0);
}

/* The first place where `part`, which is not empty, stands. */
static inline const char *span_search(struct span span, struct span part)
{
    for (const char *at; (at = span_find(span, *part.text)); span = span_inside(span, 1, 0)) {
        span = span_between(at, span_end(span));
        if (span.length >= part.length && memcmp(at, part.text, part.length) == 0)
            return at;
    }
    return NULL;
}

static inline bool span_starts(struct span span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return span.length >= length && memcmp(span.text, prefix, length) == 0;
}

/* For terminated text, and a prefix that is not empty. */
static inline bool text_starts(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Removes the prefix, if it is there. */
static inline bool span_take(struct span *span, const char *prefix)
{
    const bool found = span_starts(*span, prefix);
    if (found)
        *span = span_inside(*span, strlen(prefix), 0);
    return found;
}

static inline bool span_ends(struct span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return span.length >= length && memcmp(span_end(span) - length, suffix, length) == 0;
}

/* Whether it is one pair of brackets or quotes, and what they hold. */
static inline bool span_is_between(struct span span, char open, char close)
{
    return span.length >= 2 && span.text[0] == open && span.text[span.length - 1] == close &&
           !span_find(span_inside(span, 1, 1), close);
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

/* Whether it is exactly one of `words`, which have a space between them. */
static inline bool span_is_among(struct span word, const char *words)
{
    if (word.length == 0 || word.text[0] == '\0')
        return false;
    for (const char *at = words; (at = strchr(at, word.text[0])); at++)
        if ((at == words || at[-1] == ' ') &&
            span_equal(word, (struct span){ at, strcspn(at, " ") }))
            return true;
    return false;
}

static inline int span_compare(struct span a, struct span b)
{
    const int order = memcmp(a.text, b.text, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static inline bool span_is(struct span span, const char *text)
{
    return span.length == strlen(text) && span_starts(span, text);
}

#endif
