/* Linked into copies of the commands, with the linker's --wrap, to make the system misbehave.
 *
 *   FAULT=allocation, read or write   that kind of call fails on its FAULT_AT'th use, and the
 *                                     number of such calls is left in the file FAULT_COUNT
 *   FAULT=stutter                     reads and writes are short, and every third is interrupted */
#include <cjson/cJSON.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WRAPPED(type, name, ...)                                                                   \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

static const char *fault = "";
static unsigned long fault_at, calls;

static bool fails(const char *kind, int cause)
{
    if (strcmp(fault, kind) != 0 || ++calls != fault_at)
        return false;
    errno = cause;
    return true;
}

static bool stutters(size_t *size)
{
    if (strcmp(fault, "stutter") != 0)
        return false;
    if (*size > 1 + calls % 7)
        *size = 1 + calls % 7;
    errno = EINTR;
    return ++calls % 3 == 0;
}

WRAPPED(void *, malloc, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __real_malloc(size);
}

WRAPPED(void *, calloc, size_t count, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __real_calloc(count, size);
}

WRAPPED(void *, realloc, void *old, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __real_realloc(old, size);
}

WRAPPED(ssize_t, read, int descriptor, void *bytes, size_t size)
{
    return fails("read", EIO) || stutters(&size) ? -1 : __real_read(descriptor, bytes, size);
}

WRAPPED(ssize_t, write, int descriptor, const void *bytes, size_t size)
{
    return fails("write", ENOSPC) || stutters(&size) ? -1 : __real_write(descriptor, bytes, size);
}

__attribute__((constructor)) static void arm(void)
{
    const char *const kind = getenv("FAULT");
    const char *const at = getenv("FAULT_AT");
    fault = kind ? kind : "";
    fault_at = at ? strtoul(at, NULL, 10) : 0;
    cJSON_InitHooks(&(cJSON_Hooks){ __wrap_malloc, free });
}

__attribute__((destructor)) static void leave_count(void)
{
    const char *const path = getenv("FAULT_COUNT");
    FILE *const file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%lu\n", calls);
        fclose(file);
    }
}
