#include "facts/identity.h"

#include <utf8proc.h>

#include "base/utf8.h"

#define IDEOGRAPHIC_STOP "。"

/* Not the dots of `git add .`, `cd ..` or `./...`. */
static struct span without_final_stop(struct span text)
{
    if (span_ends(text, IDEOGRAPHIC_STOP))
        return span_inside(text, 0, strlen(IDEOGRAPHIC_STOP));
    const bool stops = text.length > 1 && span_ends(text, ".") &&
                       !byte_is_among(text.text[text.length - 2], " \t\n./\\*");
    return span_inside(text, 0, stops);
}

/* In a name such as MB, PATH or Makefile.am, the first capital is no sentence's. */
static bool is_plain_word_after_first(struct span rest)
{
    size_t at = 0;
    while (at < rest.length && (is_small_letter(rest.text[at]) || (uint8_t)rest.text[at] >= 0x80 ||
                                byte_is_among(rest.text[at], "-'")))
        at++;
    at += at < rest.length && byte_is_among(rest.text[at], ",:;.!?");
    return at == rest.length || is_blank(rest.text[at]);
}

/* After a stop that ends a word, and not `e.g.` or `git add .`. */
static bool ends_sentence(const char *start, const char *end)
{
    return end - start >= 3 && byte_is_among(end[-1], ".!?") && !byte_is_among(end[-2], " .") &&
           end[-3] != '.';
}

bool identity_append(struct buffer *identity, struct span text)
{
    text = without_final_stop(span_trim(text));
    /* The small form of a letter can be a byte longer. */
    if (!buffer_reserve(identity, 2 * text.length + 1))
        return false;
    char *const start = identity->bytes + identity->length, *to = start;
    bool starts_sentence = true;
    for (size_t i = 0, size; i < text.length; i += size) {
        const char byte = text.text[i];
        uint32_t code = 0;
        size = 1;
        if (LIKELY(!starts_sentence && (uint8_t)byte > ' ' && byte != NO_BREAK_SPACE[0])) {
            *to++ = byte;
        } else if (is_blank(byte) || span_starts(span_inside(text, i, 0), NO_BREAK_SPACE)) {
            size += !is_blank(byte);
            if (to == start || to[-1] == ' ')
                continue;
            starts_sentence = ends_sentence(start, to);
            *to++ = ' ';
        } else {
            const size_t first = utf8_decode(text.text + i, text.length - i, &code);
            if (starts_sentence && first &&
                is_plain_word_after_first(span_inside(text, i + first, 0))) {
                to += utf8_encode((uint32_t)utf8proc_tolower((int32_t)code), to);
                size = first;
            } else {
                *to++ = byte;
            }
            starts_sentence = false;
        }
    }
    *to++ = '\0';
    buffer_set_length(identity, (size_t)(to - identity->bytes));
    return true;
}
