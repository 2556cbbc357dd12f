#include "base/buffer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    if (needed > SIZE_MAX / 2 / item_size)
        return NULL;
    size_t larger = *capacity < 4 ? 8 : *capacity * 2;
    if (larger < needed)
        larger = needed;
    void *const moved = realloc(items, larger * item_size);
    if (moved)
        *capacity = larger;
    return moved;
}

bool buffer_reserve(struct buffer *buffer, size_t more)
{
    if (more > SIZE_MAX / 2 - buffer->length)
        return false;
    char *const bytes =
        array_grow(buffer->bytes, &buffer->capacity, buffer->length + more + PADDING, 1);
    if (!bytes)
        return false;
    buffer->bytes = bytes;
    bytes[buffer->length] = '\0';
    return true;
}

bool buffer_append(struct buffer *buffer, const char *bytes, size_t length)
{
    if (!buffer_reserve(buffer, length))
        return false;
    if (length > 0)
        memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer_set_length(buffer, buffer->length + length);
    return true;
}

void buffer_set_length(struct buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->bytes)
        memset(buffer->bytes + length, 0, PADDING);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){ 0 };
}

static bool append_for_sink(void *context, const char *bytes, size_t size)
{
    if (buffer_append(context, bytes, size))
        return true;
    errno = ENOMEM;
    return false;
}

struct toon_sink buffer_sink(struct buffer *buffer)
{
    return (struct toon_sink){ append_for_sink, buffer };
}

char *buffer_release(struct buffer *buffer, size_t *length, struct toon_error *error)
{
    if (!buffer_reserve(buffer, 0))
        error_memory(error);
    if (error_failed(error))
        buffer_free(buffer);
    if (length)
        *length = buffer->length;
    return buffer->bytes;
}
