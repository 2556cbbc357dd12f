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

size_t utf8_encode(uint32_t code_point, char bytes[UTF8_MAX_BYTES])
{
    static const uint8_t lead_bits[] = { 0, 0, 0xC0, 0xE0, 0xF0 };
    const size_t size = code_point < 0x80      ? 1
                        : code_point < 0x800   ? 2
                        : code_point < 0x10000 ? 3
                                               : 4;
    for (size_t i = size - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    bytes[0] = (char)(lead_bits[size] | code_point);
    return size;
}

size_t utf8_boundary(const char *text, size_t offset)
{
    while (offset > 0 && utf8_is_continuation(text[offset]))
        offset--;
    return offset;
}
