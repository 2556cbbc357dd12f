#include "tokens/huggingface/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/hash.h"
#include "tokens/huggingface/locate.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* The time of the last change of status cannot be set back, as that of modification can. */
static struct file_stamp stamp_of(const struct stat *status)
{
    return (struct file_stamp){
        .format = "toon-tools " TOON_VERSION " tokenizer " COMPILED_FORMAT,
        .device = (uint64_t)status->st_dev,
        .inode = status->st_ino,
        .size = (uint64_t)status->st_size,
        .modified = { status->st_mtim.tv_sec, status->st_mtim.tv_nsec },
        .changed = { status->st_ctim.tv_sec, status->st_ctim.tv_nsec },
    };
}

/* Every process pays for this, so four sums go side by side. The size is a multiple of 64. */
static uint64_t checksum_of(const struct compiled *compiled)
{
    enum { LANES = 4, LANE_BYTES = 16 };
    const char *const bytes = (const char *)compiled;
    uint64_t sums[LANES] = { compiled->size, 1, 2, 3 };
    for (size_t at = offsetof(struct compiled, stamp); at < compiled->size;
         at += LANES * LANE_BYTES)
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++) {
            const char *const words = bytes + at + i * LANE_BYTES;
            sums[i] += hash_mix(load_little_endian(words) ^ HASH_GOLDEN_RATIO,
                                load_little_endian(words + 8) ^ sums[i] ^ ~HASH_GOLDEN_RATIO);
        }
    return hash_text(HASH_GOLDEN_RATIO, (const char *)sums, sizeof sums);
}

struct compiled *store_load(const char *file, const struct stat *status)
{
    char path[PATH_MAX];
    const int descriptor =
        locate_compiled(file, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return NULL;
    /* Its offsets are trusted, so it must be one that only this user could have written. */
    struct stat entry;
    struct compiled *compiled = MAP_FAILED;
    if (fstat(descriptor, &entry) == 0 && S_ISREG(entry.st_mode) && entry.st_uid == geteuid() &&
        !(entry.st_mode & (S_IWGRP | S_IWOTH)) && entry.st_size >= (off_t)sizeof *compiled &&
        entry.st_size % (off_t) _Alignof(struct compiled) == 0)
        compiled = mmap(NULL, (size_t)entry.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (compiled == MAP_FAILED)
        return NULL;
    const struct file_stamp stamp = stamp_of(status);
    if (memcmp(&compiled->stamp, &stamp, sizeof stamp) == 0 &&
        compiled->size == (uint64_t)entry.st_size && compiled->checksum == checksum_of(compiled))
        return compiled;
    munmap(compiled, (size_t)entry.st_size);
    return NULL;
}

void store_unload(struct compiled *compiled)
{
    munmap(compiled, (size_t)compiled->size);
}

void store_await(const struct stat *status)
{
    enum { SECOND = 1000000000, FINE_TICK = SECOND / 50, COARSE_TICK = 2 * SECOND };
    const struct timespec changed = status->st_ctim;
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME, &now) != 0 || now.tv_sec < changed.tv_sec ||
        now.tv_sec - changed.tv_sec > COARSE_TICK / SECOND)
        return;
    const int64_t wait =
        (changed.tv_nsec ? FINE_TICK : COARSE_TICK) -
        ((int64_t)(now.tv_sec - changed.tv_sec) * SECOND + now.tv_nsec - changed.tv_nsec);
    struct timespec left = { (time_t)(wait / SECOND), (long)(wait % SECOND) };
    while (wait > 0 && nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
}

/* No sync: the checksum refuses what a crash left unfinished. */
void store_save(const char *file, const struct stat *status, struct compiled *compiled)
{
    char path[PATH_MAX], temporary[PATH_MAX + sizeof ".XXXXXX"];
    /* Writing past the limit on a file's size would end the process with a signal. */
    struct rlimit limit;
    if (!locate_compiled(file, path) || getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
        limit.rlim_cur < compiled->size)
        return;
    compiled->stamp = stamp_of(status);
    compiled->checksum = checksum_of(compiled);
    make_folders(path);
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return;
    const bool written =
        descriptor_write(descriptor, (const char *)compiled, (size_t)compiled->size);
    if (close(descriptor) != 0 || !written || rename(temporary, path) != 0)
        unlink(temporary);
}
