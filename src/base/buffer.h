/* Bytes and arrays that grow. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "toon.h"

/* Readable bytes that follow a buffer's text, and the input's, so that scans and copies can
 * work in whole vectors. */
enum { PADDING = 64 };

/* Zeroed is empty. Once it has bytes they are terminated and padded. */
struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* These return false when memory runs out, and leave the buffer as it was. */
bool buffer_reserve(struct buffer *buffer, size_t more);
bool buffer_append(struct buffer *buffer, const char *bytes, size_t length);

/* Sets the length, after bytes were written to reserved room or to drop some. */
void buffer_set_length(struct buffer *buffer, size_t length);
void buffer_free(struct buffer *buffer);

/* A sink that appends. */
struct toon_sink buffer_sink(struct buffer *buffer);

/* Hands the text to a caller of the public API, or frees it if `error` has failed. */
char *buffer_release(struct buffer *buffer, size_t *length, struct toon_error *error);

/* Returns `items` with room for `needed` of them, or NULL and leaves them as they were. */
void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
