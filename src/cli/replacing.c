#define _GNU_SOURCE /* for O_TMPFILE */
#include "cli/replacing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/error.h"
#include "cli/appending.h"

#define OPEN_FILES "/proc/self/fd"

static bool cannot_write(struct toon_error *error)
{
    return error_system(error, "write the store");
}

static bool write_bytes(void *context, const char *bytes, size_t size)
{
    const struct replacement *const file = context;
    return descriptor_write(file->descriptor, bytes, size);
}

static bool remove_copies(const char *folder)
{
    DIR *const listing = opendir(folder);
    if (!listing)
        return false;
    int failure = 0;
    for (const struct dirent *item; (item = readdir(listing));)
        if (fnmatch(".toon-??????", item->d_name, 0) == 0 &&
            unlinkat(dirfd(listing), item->d_name, 0) != 0 && errno != ENOENT)
            failure = errno;
    closedir(listing);
    errno = failure;
    return failure == 0;
}

bool replacement_open(struct replacement *file, const char *path, struct toon_error *error)
{
    *file = (struct replacement){ .sink = { write_bytes, file }, .descriptor = -1 };
    char copy[PATH_MAX];
    if (!realpath(path, file->path))
        return cannot_write(error);
    const char *const folder = dirname(memcpy(copy, file->path, sizeof copy));
    errno = ENAMETOOLONG;
    if (snprintf(file->temporary, PATH_MAX, "%s/.toon-forget", folder) >= PATH_MAX ||
        !remove_copies(folder))
        return cannot_write(error);
#ifdef O_TMPFILE
    if (access(OPEN_FILES, F_OK) == 0)
        file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
#endif
    if (file->descriptor < 0) {
        file->descriptor = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
        file->is_named = file->descriptor >= 0;
    }
    return file->descriptor >= 0 || cannot_write(error);
}

static bool put_in_place(struct replacement *file, int original)
{
    struct stat old;
    char name[sizeof OPEN_FILES + 16];
    if (fstat(original, &old) != 0)
        return false;
    const bool owned = fchown(file->descriptor, old.st_uid, old.st_gid) == 0 ||
                       fchown(file->descriptor, (uid_t)-1, old.st_gid) == 0;
    fchmod(file->descriptor, old.st_mode & (owned ? 0777 : 0707));
    if (!descriptor_sync(file->descriptor))
        return false;
    snprintf(name, sizeof name, OPEN_FILES "/%d", file->descriptor);
    file->is_named =
        file->is_named || linkat(AT_FDCWD, name, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
    return file->is_named && rename(file->temporary, file->path) == 0;
}

bool replacement_close(struct replacement *file, int original, struct toon_error *error)
{
    if (!error_failed(error) && (put_in_place(file, original) || cannot_write(error)))
        sync_folder_of(file->path);
    else if (file->is_named)
        unlink(file->temporary);
    if (file->descriptor >= 0)
        close(file->descriptor);
    return !error_failed(error);
}
