/* A source over bytes in memory. toon.h declares the one over a FILE. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/buffer.h"

struct memory_source {
    const char *bytes;
    size_t length, offset;
};

/* `memory` must outlive the source. */
struct toon_source source_from_memory(struct memory_source *memory);

/* Reads until `size` bytes have come or the source ends. Returns as `read` does. */
ptrdiff_t source_read_fully(const struct toon_source *source, char *bytes, size_t size);

/* Appends the rest of the source, but stops soon after the buffer is longer than `limit`. */
bool source_read_all(struct toon_source source, size_t limit, struct buffer *buffer,
                     struct toon_error *error);

#endif
