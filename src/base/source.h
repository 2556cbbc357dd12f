/* Reading from any source. toon.h declares those over memory and over a FILE. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/buffer.h"

/* The descriptor must outlive the source, which cannot seek. */
struct toon_source descriptor_source(int *descriptor);

/* Reads until `size` bytes have come or the source ends. Returns as `read` does. */
ptrdiff_t source_read_fully(const struct toon_source *source, char *bytes, size_t size);

/* Appends the rest of the source, but stops soon after the buffer is longer than `limit`. */
bool source_read_all(struct toon_source source, size_t limit, struct buffer *buffer,
                     struct toon_error *error);

#endif
