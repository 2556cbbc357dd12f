#ifdef __AVX2__
#define VECTOR_WANTS_AVX2
#endif
#include "toon/encode/replay_kernel.h"

#ifdef VECTOR_HAS_AVX2
uint64_t avx2_write_items(const struct stencil *stencil, struct replay_store *store,
                          struct json_reader *reader, struct toon_writer *writer)
{
    return kernel_write_items(stencil, store, reader, writer);
}
#endif
