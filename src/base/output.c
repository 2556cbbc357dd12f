#include "base/output.h"

#include <stdlib.h>

/* With its room, just under the size at which malloc maps fresh pages for each call. */
#define CAPACITY BUFFER_SIZE(124 << 10, OUTPUT_STRETCH + 50)

bool output_open(struct output *output, struct toon_sink sink, struct toon_error *error)
{
    *output = (struct output){ .sink = sink, .error = error };
    output->at = output->bytes = malloc(CAPACITY + OUTPUT_ROOM);
    if (!output->bytes)
        return error_memory(error);
    output->limit = output->bytes + CAPACITY;
    return true;
}

bool output_close(struct output *output)
{
    output_flush(output);
    free(output->bytes);
    return !error_failed(output->error);
}

void output_flush(struct output *output)
{
    const size_t length = (size_t)(output->at - output->bytes);
    output->at = output->bytes;
    output->flushed += length;
    if (length > 0 && !error_failed(output->error) &&
        !output->sink.write(output->sink.context, output->bytes, length))
        error_system(output->error, "write the output");
}

/* How many of `wanted` bytes can be written now. */
static size_t portion(struct output *output, size_t wanted)
{
    const char *const at = output_room(output);
    const size_t room = (size_t)(output->limit - at) + OUTPUT_ROOM;
    return wanted < room ? wanted : room;
}

void output_bytes(struct output *output, const char *bytes, size_t length)
{
    while (length > 0) {
        const size_t part = portion(output, length);
        memcpy(output->at, bytes, part);
        output->at += part;
        bytes += part;
        length -= part;
    }
}

void output_repeat(struct output *output, char byte, size_t count)
{
    while (count > 0) {
        const size_t part = portion(output, count);
        memset(output->at, byte, part);
        output->at += part;
        count -= part;
    }
}

void output_count(struct output *output, uint64_t count)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + count % 10);
    while (count /= 10);
    output_bytes(output, digits + first, sizeof digits - first);
}

static bool write_file(void *context, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, context) == size;
}

struct toon_sink toon_file_sink(FILE *file)
{
    return (struct toon_sink){ write_file, file };
}
