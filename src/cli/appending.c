#include "cli/appending.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/error.h"

static void sync_folder(const char *path)
{
    const int folder = open(path, O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    descriptor_sync(folder);
    close(folder);
}

void sync_folder_of(const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        sync_folder(dirname(real));
}

/* Makes the folders on the way to `path`, and syncs each of them once it names the next, so that
 * the file outlives a power cut. */
static int create(const char *path, int flags)
{
    char folder[PATH_MAX] = ".";
    const char *slash = path;
    while ((slash = strchr(slash + 1, '/'))) {
        char inner[PATH_MAX];
        snprintf(inner, sizeof inner, "%.*s", (int)(slash - path), path);
        if (access(inner, F_OK) != 0) {
            if (mkdir(inner, 0777) != 0 && errno != EEXIST)
                return -1;
            sync_folder(folder);
        }
        memcpy(folder, inner, sizeof folder);
    }
    const int descriptor = open(path, flags | O_CREAT, 0666);
    if (descriptor >= 0)
        sync_folder(folder);
    return descriptor;
}

static int open_or_create(const char *path, enum linking linking)
{
    const int flags =
        O_RDWR | O_APPEND | O_NONBLOCK | O_CLOEXEC | (linking == REFUSE_LINK ? O_NOFOLLOW : 0);
    const int descriptor = open(path, flags);
    return descriptor < 0 && errno == ENOENT ? create(path, flags) : descriptor;
}

FILE *appending_open(const char *path, enum linking linking, struct toon_error *error)
{
    /* Whoever held the lock may have replaced the file, and then the new one is to be locked. */
    while (!error_failed(error)) {
        struct stat held, named;
        FILE *file;
        const int descriptor = open_or_create(path, linking);
        if (descriptor < 0 && errno == ELOOP && linking == REFUSE_LINK)
            error_set(error, TOON_EIO, "cannot write the store: it is a symbolic link");
        else if (descriptor < 0 || fstat(descriptor, &held) != 0 ||
                 (S_ISREG(held.st_mode) && flock(descriptor, LOCK_EX) != 0))
            error_system(error, "write the store");
        else if (!S_ISREG(held.st_mode))
            error_set(error, TOON_EIO, "cannot write the store: it is not a regular file");
        else if (stat(path, &named) == 0 && named.st_dev == held.st_dev &&
                 named.st_ino == held.st_ino) {
            if ((file = fdopen(descriptor, "r")))
                return file;
            error_memory(error);
        }
        if (descriptor >= 0)
            close(descriptor);
    }
    return NULL;
}

/* Returns 0 or an errno. */
static int add_or_undo(int descriptor, const struct buffer *lines)
{
    struct stat before;
    char last = '\n';
    if (fstat(descriptor, &before) != 0 ||
        (before.st_size > 0 && pread(descriptor, &last, 1, before.st_size - 1) < 0))
        return errno;
    if (descriptor_write(descriptor, "\n", last != '\n') &&
        descriptor_write(descriptor, lines->bytes, lines->length) && descriptor_sync(descriptor))
        return 0;
    const int failure = errno;
    const bool grew = lseek(descriptor, 0, SEEK_END) != before.st_size;
    return !grew || ftruncate(descriptor, before.st_size) == 0 ? failure : errno;
}

/* SIGKILL can stop a write between two pages. So the writing is left to a child in a session of
 * its own, which shares the lock, and which a signal to us or to our group does not reach. */
static int add_in_shelter(int descriptor, const struct buffer *lines)
{
    sigset_t all, before;
    sigfillset(&all);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &all, &before);
    const pid_t child = fork();
    if (child == 0) {
        setsid();
        _exit(add_or_undo(descriptor, lines));
    }
    int status, failure = EINTR;
    if (child < 0)
        failure = add_or_undo(descriptor, lines);
    else if (waitpid(child, &status, 0) == child && WIFEXITED(status))
        failure = WEXITSTATUS(status);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return failure;
}

bool appending_add(FILE *file, const struct buffer *lines, struct toon_error *error)
{
    errno = add_in_shelter(fileno(file), lines);
    return errno == 0 || error_system(error, "write the store");
}
