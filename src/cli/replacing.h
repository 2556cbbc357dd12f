/* Replacing a file of the store so that no copy of it stays behind, even after SIGKILL. The caller
 * holds the file's lock throughout. */
#ifndef CLI_REPLACING_H
#define CLI_REPLACING_H

#include <limits.h>

#include "toon.h"

struct replacement {
    struct toon_sink sink;
    int descriptor;
    bool is_named; /* where files cannot be without a name */
    char path[PATH_MAX], temporary[PATH_MAX];
};

/* Also removes the copies that earlier replacements left. It must not move, and needs closing
 * whether or not this succeeds. */
bool replacement_open(struct replacement *file, const char *path, struct toon_error *error);

/* Puts it in place, with the owner and mode of `original`, unless `error` has failed. */
bool replacement_close(struct replacement *file, int original, struct toon_error *error);

#endif
