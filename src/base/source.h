/* A source over bytes in memory. toon.h declares the one over a FILE. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "toon.h"

struct memory_source {
    const char *bytes;
    size_t length, offset;
};

/* `memory` must outlive the source. */
struct toon_source source_from_memory(struct memory_source *memory);

/* Reads until `size` bytes have come or the source ends. Returns as `read` does. */
ptrdiff_t source_read_fully(const struct toon_source *source, char *bytes, size_t size);

#endif
