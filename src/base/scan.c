#include "base/scan_kernels.h"

size_t scan_valid_utf8(const char *text, size_t length)
{
    return WIDEST(valid_utf8)(text, length);
}

size_t scan_count_newlines(const char *text, size_t length)
{
    return WIDEST(count_matches)(text, length, 0xFF, '\n');
}

size_t scan_count_characters(const char *text, size_t length)
{
    return length - WIDEST(count_matches)(text, length, 0xC0, '\x80');
}

const char *scan_shared_escapes(const char *text)
{
    return WIDEST(shared_escapes)(text);
}
