#ifdef __AVX2__
#define VECTOR_WANTS_AVX2
#endif
#include "tokens/split_kernel.h"

#ifdef VECTOR_HAS_AVX2
void avx2_split(enum split_rules rules, const char *text, size_t length, struct pieces *pieces)
{
    kernel_split(rules, text, length, pieces);
}
#endif
