#ifdef __AVX2__
#define VECTOR_WANTS_AVX2
#endif
#include "json/stencil.h"

#ifdef VECTOR_HAS_AVX2
uint64_t avx2_pass_items(const struct stencil *stencil, struct json_reader *reader)
{
    return kernel_pass_items(stencil, reader);
}
#endif
