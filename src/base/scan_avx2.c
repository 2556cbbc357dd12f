/* Only files with avx2 in their name are compiled for it, so nothing can need it by accident. */
#ifdef __AVX2__
#define VECTOR_WANTS_AVX2
#endif
#include "base/scan_kernels.h"

#ifdef VECTOR_HAS_AVX2
size_t avx2_valid_utf8(const char *text, size_t length)
{
    return kernel_valid_utf8(text, length);
}

size_t avx2_count_matches(const char *text, size_t length, uint8_t mask, char value)
{
    return kernel_count_matches(text, length, mask, value);
}

const char *avx2_shared_escapes(const char *text)
{
    return kernel_shared_escapes(text);
}
#endif
