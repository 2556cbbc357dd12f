#include "facts/identity.h"

#include <utf8proc.h>

#include "base/utf8.h"

/* As in 1.5, -1, != and C#. Symbols, such as + and <, are no punctuation at all. */
static bool carries_meaning(char before, char mark, char after)
{
    return (is_digit(after) &&
            (is_digit(before) || ((mark == '-' || mark == '.') && !is_letter(before)))) ||
           (mark == '!' && after == '=') || (mark == '#' && is_letter(before)) ||
           byte_is_among(mark, "+<=>|~^$");
}

static size_t fold(uint32_t character, char *to)
{
    enum { MOST_FOLDED = 18 };
    utf8proc_int32_t folded[MOST_FOLDED];
    int boundary = 0;
    const utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
    if ((category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO) ||
        (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF))
        return 0;
    const utf8proc_ssize_t count =
        utf8proc_decompose_char((utf8proc_int32_t)character, folded, MOST_FOLDED,
                                UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE, &boundary);
    size_t length = 0;
    for (utf8proc_ssize_t i = 0; i < count && i < MOST_FOLDED; i++)
        length += utf8_encode((uint32_t)folded[i], to + length);
    return length;
}

bool identity_append(struct buffer *identity, struct span text)
{
    enum { ROOM = 18 * UTF8_MAX_BYTES };
    for (size_t i = 0, size; i < text.length; i += size ? size : 1) {
        const char byte = text.text[i];
        uint32_t character = (uint8_t)byte;
        size = character < 0x80 ? 1 : utf8_decode(text.text + i, text.length - i, &character);
        if (identity->capacity < identity->length + ROOM + PADDING &&
            !buffer_reserve(identity, ROOM))
            return false;
        char *const to = identity->bytes + identity->length;
        if (character >= 0x80) {
            identity->length += fold(character, to);
        } else if (is_letter(byte) || is_digit(byte) ||
                   (!is_blank(byte) &&
                    carries_meaning((char)(i > 0 ? text.text[i - 1] : ' '), byte,
                                    (char)(i + 1 < text.length ? text.text[i + 1] : ' ')))) {
            *to = (char)(is_letter(byte) ? byte | ('a' ^ 'A') : byte);
            identity->length++;
        }
    }
    return buffer_append(identity, "", 1);
}
