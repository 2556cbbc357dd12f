/* The words true, false and null, and the classes of ASCII that need no locale. */
#ifndef BASE_LITERAL_H
#define BASE_LITERAL_H

#include <string.h>

#include "base/compiler.h"
#include "toon.h"

ALWAYS_INLINE bool is_digit(char byte)
{
    return (uint8_t)(byte - '0') < 10;
}

ALWAYS_INLINE bool is_letter(char byte)
{
    return (uint8_t)((byte | ('a' ^ 'A')) - 'a') < 26;
}

ALWAYS_INLINE bool is_capital(char byte)
{
    return (uint8_t)(byte - 'A') < 26;
}

ALWAYS_INLINE bool is_small_letter(char byte)
{
    return (uint8_t)(byte - 'a') < 26;
}

ALWAYS_INLINE bool is_alphanumeric(char byte)
{
    return is_letter(byte) || is_digit(byte);
}

ALWAYS_INLINE char lower_case(char byte)
{
    return (char)(is_capital(byte) ? byte | ('a' ^ 'A') : byte);
}

ALWAYS_INLINE bool is_hex_digit(char byte)
{
    return is_digit(byte) || (uint8_t)((byte | ('a' ^ 'A')) - 'a') < 6;
}

/* TOON_STRING for any other text. */
ALWAYS_INLINE enum toon_event_type literal_type(const char *text, size_t length)
{
    if (length == 4 && memcmp(text, "null", 4) == 0)
        return TOON_NULL;
    if (length == 4 && memcmp(text, "true", 4) == 0)
        return TOON_TRUE;
    if (length == 5 && memcmp(text, "false", 5) == 0)
        return TOON_FALSE;
    return TOON_STRING;
}

/* Whether text is a letter or _, and then letters, digits, _ and dots. */
static inline bool is_identifier(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!is_letter(text[i]) && text[i] != '_' &&
            (i == 0 || (!is_digit(text[i]) && text[i] != '.')))
            return false;
    return length > 0;
}

#endif
