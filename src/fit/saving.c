#include "fit/saving.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/error.h"

#define NAME_START "fit-"
#define NAME_END ".txt"
#define UNFINISHED ".toon-fit-"
#define RANDOM "XXXXXX"
#define READING (O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
#define FILE_BYTES BUFFER_SIZE(256 << 20, 64 << 10)
#define FOLDER_BYTES (UINT64_C(4) * FILE_BYTES)

enum { MOST_FILES = 100, MOST_TRIES = 8 };

static bool fail(struct saving *saving)
{
    return error_system(&saving->error, "save the input");
}

static ptrdiff_t read_and_copy(void *context, char *bytes, size_t size)
{
    struct saving *const saving = context;
    const ptrdiff_t count = saving->source.read(saving->source.context, bytes, size);
    if (count <= 0 || error_failed(&saving->error))
        return count;
    const size_t room = (size_t)(FILE_BYTES - saving->bytes);
    const size_t kept = (size_t)count < room ? (size_t)count : room;
    /* FNV-1a, which does not depend on how the reads fall, so that the name is always the same. */
    for (size_t i = 0; i < kept; i++)
        saving->hash = (saving->hash ^ (uint8_t)bytes[i]) * UINT64_C(0x100000001B3);
    saving->bytes += kept;
    saving->partial |= kept < (size_t)count;
    if (!descriptor_write(saving->descriptor, bytes, kept))
        fail(saving);
    return count;
}

/* A run holds a lock on its unfinished copy, so one without a lock was left by a run that was
 * killed. */
static void remove_abandoned(const char *folder)
{
    DIR *const listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const struct span name = span_of(entry->d_name);
        const int file = span_starts(name, UNFINISHED) && name.length == strlen(UNFINISHED RANDOM)
                             ? openat(dirfd(listing), name.text, READING)
                             : -1;
        if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0)
            unlinkat(dirfd(listing), name.text, 0);
        if (file >= 0)
            close(file);
    }
    if (listing)
        closedir(listing);
}

static bool begin_copy(struct saving *saving)
{
    struct stat status = { .st_nlink = 0 };
    /* Another run may take it for abandoned just before it is locked. */
    for (unsigned tries = 0; tries < MOST_TRIES && status.st_nlink == 0; tries++) {
        if (saving->descriptor >= 0)
            close(saving->descriptor);
        memcpy(strchr(saving->temporary, '\0') - strlen(RANDOM), RANDOM, sizeof RANDOM);
        if ((saving->descriptor = mkstemp(saving->temporary)) < 0)
            return false;
        fcntl(saving->descriptor, F_SETFD, FD_CLOEXEC);
        flock(saving->descriptor, LOCK_EX);
        fstat(saving->descriptor, &status);
    }
    return true;
}

struct toon_source saving_open(struct saving *saving, const char *folder, struct toon_source source)
{
    *saving = (struct saving){ folder, source, -1, .hash = UINT64_C(0xCBF29CE484222325) };
    const int length =
        snprintf(saving->temporary, sizeof saving->temporary, "%s/" UNFINISHED RANDOM, folder);
    for (char *slash = saving->temporary; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(saving->temporary, S_IRWXU);
    }
    remove_abandoned(folder);
    errno = ENAMETOOLONG;
    if (length > SAVING_PATH / 2 || !begin_copy(saving))
        fail(saving);
    return (struct toon_source){ read_and_copy, NULL, saving };
}

bool saving_is_name(struct span name)
{
    return name.length == strlen(NAME_START NAME_END) + SAVING_ID_DIGITS &&
           span_starts(name, NAME_START) && span_ends(name, NAME_END) &&
           strspn(name.text + strlen(NAME_START), "0123456789abcdef") == SAVING_ID_DIGITS;
}

/* Removes the oldest copy but `newest` if the folder is over its bounds. Returns whether it did. */
static bool prune(const char *folder, const char *newest)
{
    DIR *const listing = opendir(folder);
    char oldest[sizeof NAME_START NAME_END + SAVING_ID_DIGITS] = "";
    time_t earliest = 0;
    uint64_t files = 0, bytes = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (!saving_is_name(span_of(entry->d_name)) ||
            fstatat(dirfd(listing), entry->d_name, &status, 0) != 0)
            continue;
        files++;
        bytes += (uint64_t)status.st_size;
        if (strcmp(entry->d_name, newest) != 0 && (!oldest[0] || status.st_mtime < earliest)) {
            earliest = status.st_mtime;
            memcpy(oldest, entry->d_name, sizeof oldest);
        }
    }
    const bool removed = listing && (files > MOST_FILES || bytes > FOLDER_BYTES) &&
                         unlinkat(dirfd(listing), oldest, 0) == 0;
    if (listing)
        closedir(listing);
    return removed;
}

const char *saving_keep(void *context)
{
    struct saving *const saving = context;
    char name[sizeof NAME_START NAME_END + SAVING_ID_DIGITS], path[SAVING_PATH];
    snprintf(saving->id, sizeof saving->id, "%012" PRIx64,
             saving->hash >> (64 - 4 * SAVING_ID_DIGITS));
    snprintf(name, sizeof name, NAME_START "%s" NAME_END, saving->id);
    snprintf(path, sizeof path, "%s%s%s", saving->folder,
             span_ends(span_of(saving->folder), "/") ? "" : "/", name);
    if (error_failed(&saving->error) || (rename(saving->temporary, path) != 0 && !fail(saving)))
        return NULL;
    saving->temporary[0] = '\0';
    while (prune(saving->folder, name))
        ;
    if (saving->partial)
        snprintf(saving->words, sizeof saving->words, "the first %zu MiB are in %s",
                 FILE_BYTES >> 20, path);
    else
        snprintf(saving->words, sizeof saving->words, "all is in %s", path);
    return saving->words;
}

void saving_close(struct saving *saving)
{
    if (saving->descriptor < 0)
        return;
    if (saving->temporary[0])
        unlink(saving->temporary);
    if (close(saving->descriptor) != 0)
        fail(saving);
}

int saving_find(const char *folder, const char *id)
{
    char path[SAVING_PATH];
    const int length = snprintf(path, sizeof path, "%s/" NAME_START "%s" NAME_END, folder, id);
    return length < SAVING_PATH && saving_is_name(span_of(path + strlen(folder) + 1))
               ? open(path, READING)
               : -1;
}
