#include "find/extent.h"

/* Of numbers, true, false and null. */
static bool is_word_byte(char byte)
{
    return is_digit(byte) || byte_is_among(byte, "+-.Eaeflnrstu");
}

/* Leaves *at on the closing quote, or where the string breaks off. */
static bool pass_string(struct span text, size_t *at, size_t *lines)
{
    for (++*at; *at < text.length && text.text[*at] != '"' && text.text[*at] != '\n'; ++*at)
        if (text.text[*at] == '\\' && *at + 1 < text.length)
            *lines += byte_is_among(text.text[++*at], "nr") ||
                      span_starts(span_inside(text, *at, 0), "u000");
    return *at < text.length && text.text[*at] == '"';
}

struct extent json_extent(struct span text)
{
    size_t at = 0, values = 1;
    for (size_t depth = 0; at < text.length; at++) {
        const char byte = text.text[at];
        values += byte == ',' || byte == ':' || byte == '{' || byte == '[';
        if (byte == '"') {
            if (!pass_string(text, &at, &values))
                break;
        } else if (byte == '{' || byte == '[') {
            depth++;
        } else if ((byte == '}' || byte == ']') && depth > 0) {
            depth--;
        } else if (depth > 0 &&
                   (byte == ',' || byte == ':' || is_blank(byte) || is_word_byte(byte))) {
            continue;
        } else {
            break;
        }
        if (depth == 0)
            return (struct extent){ EXTENT_CLOSED, at + 1, values };
    }
    return (struct extent){ at < text.length ? EXTENT_BROKEN : EXTENT_OPEN, at, values };
}
