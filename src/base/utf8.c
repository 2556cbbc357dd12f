#include "base/utf8.h"

size_t utf8_decode(const char *text, size_t length, uint32_t *code_point)
{
    static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    if (length == 0)
        return 0;
    const uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }
    const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC0 || lead > 0xF4 || size > length)
        return 0;
    uint32_t value = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!utf8_is_continuation(text[i]))
            return 0;
        value = value << 6 | ((uint8_t)text[i] & 0x3FU);
    }
    if (value < smallest[size] || value > 0x10FFFF || is_high_surrogate(value) ||
        is_low_surrogate(value))
        return 0;
    *code_point = value;
    return size;
}

size_t utf8_boundary(const char *text, size_t offset)
{
    while (offset > 0 && utf8_is_continuation(text[offset]))
        offset--;
    return offset;
}
