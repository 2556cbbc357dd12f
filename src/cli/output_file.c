#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/error.h"

enum { HELD_BYTES = 1 << 20, LONGEST_PATH = 4096, MOST_LINKS = 40 };

/* Static, for the signal handler. */
static char temporary[LONGEST_PATH];
static volatile sig_atomic_t temporary_exists;

static void remove_temporary_and_die(int signal_number)
{
    if (temporary_exists)
        unlink(temporary);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Signals wait while the file is made, so that none finds it half registered. */
static int create_temporary(void)
{
    static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU };
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], remove_temporary_and_die) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
    const int descriptor = mkstemp(temporary);
    temporary_exists = descriptor >= 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

static bool write_all(struct output_file *file, const char *bytes, size_t size)
{
    file->released |= size > 0 && file->target.length == 0;
    return descriptor_write(file->descriptor, bytes, size);
}

static bool release_held(struct output_file *file)
{
    const size_t length = file->held.length;
    file->held.length = 0;
    return write_all(file, file->held.bytes, length);
}

static bool take(void *context, const char *bytes, size_t size)
{
    struct output_file *const file = context;
    if (file->target.length == 0 && !file->released && file->held.length + size < HELD_BYTES)
        return buffer_sink(&file->held).write(&file->held, bytes, size);
    file->failed |= !release_held(file) || !write_all(file, bytes, size);
    return !file->failed;
}

static size_t directory_length(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static bool follow_links(struct buffer *target, const char *path)
{
    const struct toon_sink append = buffer_sink(target);
    if (!append.write(target, path, strlen(path)))
        return false;
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[LONGEST_PATH];
        const ssize_t length = readlink(target->bytes, link, sizeof link);
        if (length <= 0)
            return true;
        target->length = link[0] == '/' ? 0 : directory_length(target->bytes);
        if (!append.write(target, link, (size_t)length))
            return false;
    }
    errno = ELOOP;
    return false;
}

static bool open_beside(struct output_file *file, const char *path, const struct stat *existing)
{
    if (!follow_links(&file->target, path) || (existing && access(path, W_OK) != 0))
        return false;
    const int length = snprintf(temporary, sizeof temporary, "%.*s.toon-XXXXXX",
                                (int)directory_length(file->target.bytes), file->target.bytes);
    errno = *path ? ENAMETOOLONG : ENOENT;
    if (!*path || (size_t)length >= sizeof temporary || (file->descriptor = create_temporary()) < 0)
        return false;
    const mode_t mask = umask(0);
    umask(mask);
    mode_t mode = existing ? existing->st_mode & 07777 : 0666 & ~mask;
    if (existing && fchown(file->descriptor, existing->st_uid, existing->st_gid) != 0 &&
        fchown(file->descriptor, (uid_t)-1, existing->st_gid) != 0)
        mode &= 0777;
    fchmod(file->descriptor, mode);
    file->replaces = existing != NULL;
    return true;
}

/* Such a name stands for an open descriptor, even when that leads to a regular file. */
static bool names_descriptor(const char *path)
{
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

static bool fail(struct output_file *file, struct toon_error *error)
{
    file->failed |= !error_failed(error);
    return error_system(error, "write the output");
}

bool output_file_open(struct output_file *file, const char *path, struct toon_error *error)
{
    *file = (struct output_file){ .sink = { take, file }, .descriptor = STDOUT_FILENO };
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return true;
    file->name = path;
    file->descriptor = -1;
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (!names_descriptor(path) && (!exists || S_ISREG(existing.st_mode)))
        return open_beside(file, path, exists ? &existing : NULL) || fail(file, error);
    file->descriptor = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return file->descriptor >= 0 || fail(file, error);
}

bool output_file_write(struct output_file *file, const char *bytes, size_t size,
                       struct toon_error *error)
{
    return !error_failed(error) && (take(file, bytes, size) || fail(file, error));
}

bool output_file_close(struct output_file *file, struct toon_error *error)
{
    if (!error_failed(error) && !release_held(file))
        fail(file, error);
    /* The old content is given up only once the new is on the disk. */
    if (!error_failed(error) && file->replaces && !descriptor_sync(file->descriptor))
        fail(file, error);
    if (file->name && file->descriptor >= 0 && close(file->descriptor) != 0)
        fail(file, error);
    if (temporary_exists && !error_failed(error) && rename(temporary, file->target.bytes) != 0)
        fail(file, error);
    if (temporary_exists && error_failed(error))
        unlink(temporary);
    temporary_exists = false;
    buffer_free(&file->held);
    buffer_free(&file->target);
    return !error_failed(error);
}
