#include "base/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/descriptor.h"
#include "base/error.h"

static ptrdiff_t read_memory(void *context, char *bytes, size_t size)
{
    struct toon_memory *const memory = context;
    if (memory->offset >= memory->length)
        return 0;
    if (size > memory->length - memory->offset)
        size = memory->length - memory->offset;
    memcpy(bytes, memory->bytes + memory->offset, size);
    memory->offset += size;
    return (ptrdiff_t)size;
}

static bool seek_memory(void *context, int64_t distance)
{
    struct toon_memory *const memory = context;
    memory->offset += (size_t)distance;
    return true;
}

struct toon_source toon_memory_source(struct toon_memory *memory)
{
    return (struct toon_source){ read_memory, seek_memory, memory };
}

static ptrdiff_t read_descriptor(void *context, char *bytes, size_t size)
{
    return descriptor_read(*(const int *)context, bytes, size);
}

struct toon_source descriptor_source(int *descriptor)
{
    return (struct toon_source){ read_descriptor, NULL, descriptor };
}

ptrdiff_t source_read_fully(const struct toon_source *source, char *bytes, size_t size)
{
    size_t filled = 0;
    while (filled < size) {
        const ptrdiff_t count = source->read(source->context, bytes + filled, size - filled);
        if (count == 0)
            break;
        if (count > 0)
            filled += (size_t)count;
        else if (errno != EINTR)
            return -1;
    }
    return (ptrdiff_t)filled;
}

bool source_read_all(struct toon_source source, size_t limit, struct buffer *buffer,
                     struct toon_error *error)
{
    enum { PORTION = 1 << 16 };
    for (ptrdiff_t count = PORTION; count == PORTION && buffer->length <= limit;) {
        if (!buffer_reserve(buffer, PORTION))
            return error_memory(error);
        count = source_read_fully(&source, buffer->bytes + buffer->length, PORTION);
        if (count < 0)
            return error_system(error, "read the input");
        buffer_set_length(buffer, buffer->length + (size_t)count);
    }
    return true;
}

static ptrdiff_t read_file(void *context, char *bytes, size_t size)
{
    const size_t count = fread(bytes, 1, size, context);
    if (count > 0 || feof(context))
        return (ptrdiff_t)count;
    return -1;
}

static bool seek_file(void *context, int64_t distance)
{
    return fseeko(context, (off_t)distance, SEEK_CUR) == 0;
}

struct toon_source toon_file_source(FILE *file)
{
    struct stat status;
    const bool regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    return (struct toon_source){ read_file, regular ? seek_file : NULL, file };
}
