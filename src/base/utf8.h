/* UTF-8, one character at a time. scan.h has the calls for long text. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UTF8_BOM "\xEF\xBB\xBF"

enum { UTF8_MAX_BYTES = 4, UTF8_BOM_BYTES = 3 };

static inline bool utf8_is_continuation(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static inline bool is_high_surrogate(uint32_t unit)
{
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static inline bool is_low_surrogate(uint32_t unit)
{
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

static inline uint32_t join_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

/* Returns the bytes of the first character, or 0 if it is ill-formed or cut short. */
size_t utf8_decode(const char *text, size_t length, uint32_t *code_point);

static inline size_t utf8_encode(uint32_t code_point, char bytes[UTF8_MAX_BYTES])
{
    if (code_point < 0x80) {
        bytes[0] = (char)code_point;
        return 1;
    }
    size_t size = 0;
    if (code_point < 0x800) {
        bytes[size++] = (char)(0xC0 | code_point >> 6);
    } else {
        if (code_point < 0x10000) {
            bytes[size++] = (char)(0xE0 | code_point >> 12);
        } else {
            bytes[size++] = (char)(0xF0 | code_point >> 18);
            bytes[size++] = (char)(0x80 | (code_point >> 12 & 0x3F));
        }
        bytes[size++] = (char)(0x80 | (code_point >> 6 & 0x3F));
    }
    bytes[size++] = (char)(0x80 | (code_point & 0x3F));
    return size;
}

/* The start of the character that text[offset] belongs to. */
size_t utf8_boundary(const char *text, size_t offset);

#endif
