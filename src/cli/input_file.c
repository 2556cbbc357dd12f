#define _GNU_SOURCE /* for F_SETPIPE_SZ */
#include "cli/input_file.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/error.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static ptrdiff_t read_descriptor(void *context, char *bytes, size_t size)
{
    const struct input_file *const file = context;
    return descriptor_read(file->descriptor, bytes, size);
}

static bool seek_descriptor(void *context, int64_t distance)
{
    const struct input_file *const file = context;
    return lseek(file->descriptor, (off_t)distance, SEEK_CUR) >= 0;
}

/* A pipe that holds several of our reads lets its writer go on while we work. */
static void widen_pipe(int descriptor)
{
#ifdef F_SETPIPE_SZ
    enum { PIPE_BYTES = 1 << 20 };
    if (fcntl(descriptor, F_GETPIPE_SZ) < PIPE_BYTES)
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
#else
    (void)descriptor;
#endif
}

bool input_file_open(struct input_file *file, const char *path, struct toon_error *error)
{
    const bool standard = strcmp(path, "-") == 0;
    *file = (struct input_file){ .name = standard ? "<stdin>" : path, .start = -1 };
    file->descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0 || fstat(file->descriptor, &file->opened) != 0)
        return error_system(error, "open the input");
    if (S_ISFIFO(file->opened.st_mode))
        widen_pipe(file->descriptor);
    /* Files under /proc have no size, and are not the same when read twice. */
    if (S_ISREG(file->opened.st_mode) && file->opened.st_size > 0)
        file->start = standard ? lseek(file->descriptor, 0, SEEK_CUR) : 0;
    file->source =
        (struct toon_source){ read_descriptor, file->start >= 0 ? seek_descriptor : NULL, file };
    return true;
}

void input_file_check_unchanged(const struct input_file *file, struct toon_error *error)
{
    struct stat now;
    if (file->start < 0 || error->system_error || fstat(file->descriptor, &now) != 0 ||
        (now.st_size == file->opened.st_size && now.st_mtim.tv_sec == file->opened.st_mtim.tv_sec &&
         now.st_mtim.tv_nsec == file->opened.st_mtim.tv_nsec))
        return;
    error->status = TOON_OK;
    error_set(error, TOON_EIO, "the input changed while it was read");
    snprintf(error->hint, sizeof error->hint, "to read a file that is still growing, pipe it in");
}

void input_file_put_back(const struct input_file *file)
{
    if (file->descriptor == STDIN_FILENO && file->start >= 0)
        lseek(STDIN_FILENO, file->start, SEEK_SET);
}

void input_file_close(const struct input_file *file)
{
    if (file->descriptor != STDIN_FILENO)
        close(file->descriptor);
}

bool input_file_finish(const struct input_file *file, struct toon_error *error)
{
    input_file_check_unchanged(file, error);
    if (error_failed(error))
        input_file_put_back(file);
    input_file_close(file);
    return !error_failed(error);
}

/* For a file that is not there yet. */
static bool names_same_place(const char *path, const char *other)
{
    char copies[2][PATH_MAX], folders[2][PATH_MAX];
    const char *const paths[] = { path, other }, *names[2];
    for (size_t i = 0; i < 2; i++) {
        const char *const slash = strrchr(paths[i], '/');
        names[i] = slash ? slash + 1 : paths[i];
        snprintf(copies[i], PATH_MAX, "%s", paths[i]);
        if (!realpath(dirname(copies[i]), folders[i]))
            return strcmp(path, other) == 0;
    }
    return strcmp(folders[0], folders[1]) == 0 && strcmp(names[0], names[1]) == 0;
}

bool names_same_file(const char *path, const char *other)
{
    struct stat a, b;
    if (strcmp(path, "-") == 0)
        return false;
    if (stat(path, &a) != 0)
        return names_same_place(path, other);
    return (strcmp(other, "-") == 0 ? fstat(STDIN_FILENO, &b) : stat(other, &b)) == 0 &&
           S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool names_json_lines(const char *path)
{
    const char *const extension = strrchr(path, '.');
    return extension &&
           (strcasecmp(extension, ".jsonl") == 0 || strcasecmp(extension, ".ndjson") == 0);
}
