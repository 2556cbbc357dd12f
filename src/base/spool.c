#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/source.h"

#define MEMORY_LIMIT BUFFER_SIZE(4 << 20, 100)

static const char *temporary_directory(void)
{
    const char *const directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

static bool fail_on_file(const struct spool *spool)
{
    const int cause = errno;
    char action[140];
    snprintf(action, sizeof action, "keep a copy of the input in TMPDIR (%.80s)",
             temporary_directory());
    errno = cause;
    return error_system(spool->error, action);
}

static bool create_file(struct spool *spool)
{
    char path[4096];
    const int length = snprintf(path, sizeof path, "%s/toon.XXXXXX", temporary_directory());
    errno = ENAMETOOLONG;
    if ((size_t)length >= sizeof path || (spool->file = mkstemp(path)) < 0)
        return fail_on_file(spool);
    unlink(path);
    fcntl(spool->file, F_SETFD, FD_CLOEXEC);
    return true;
}

static bool keep(struct spool *spool, const char *bytes, size_t size)
{
    if (spool->file < 0 && spool->length + size <= MEMORY_LIMIT)
        return buffer_append(&spool->start, bytes, size) || error_memory(spool->error);
    if (spool->file < 0 && !create_file(spool))
        return false;
    return descriptor_write(spool->file, bytes, size) || fail_on_file(spool);
}

static ptrdiff_t read_new(struct spool *spool, char *bytes, size_t size)
{
    const ptrdiff_t count = spool->drained ? 0 : source_read_fully(&spool->pipe, bytes, size);
    if (count < 0 || !keep(spool, bytes, (size_t)count))
        return -1;
    spool->drained = (size_t)count < size;
    spool->length += (uint64_t)count;
    return count;
}

static ptrdiff_t read_kept(const struct spool *spool, char *bytes, size_t size)
{
    if (spool->offset < spool->start.length) {
        const size_t left = spool->start.length - (size_t)spool->offset;
        const size_t count = size < left ? size : left;
        memcpy(bytes, spool->start.bytes + spool->offset, count);
        return (ptrdiff_t)count;
    }
    return pread(spool->file, bytes, size, (off_t)(spool->offset - spool->start.length));
}

static ptrdiff_t read_spool(void *context, char *bytes, size_t size)
{
    struct spool *const spool = context;
    const ptrdiff_t count = spool->offset < spool->length ? read_kept(spool, bytes, size)
                                                          : read_new(spool, bytes, size);
    if (count > 0)
        spool->offset += (uint64_t)count;
    return count;
}

static bool seek_spool(void *context, int64_t distance)
{
    struct spool *const spool = context;
    spool->offset += (uint64_t)distance;
    return true;
}

struct toon_source spool_open(struct spool *spool, struct toon_source source,
                              struct toon_error *error)
{
    *spool = (struct spool){ .pipe = source, .error = error, .file = -1 };
    return source.seek ? source : (struct toon_source){ read_spool, seek_spool, spool };
}

void spool_close(struct spool *spool)
{
    buffer_free(&spool->start);
    if (spool->file >= 0)
        close(spool->file);
}
