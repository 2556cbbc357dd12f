/* A command's output, which appears only if the command succeeds. A file is written beside its
 * place and renamed. A stream cannot be taken back, so its first MiB is held. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include "base/buffer.h"

struct output_file {
    const char *name; /* for messages; NULL for standard output */
    struct toon_sink sink;
    bool failed;   /* the error is about this file */
    bool released; /* bytes have left that cannot be taken back */
    int descriptor;
    bool replaces;
    struct buffer held;
    struct buffer target; /* the path to rename to, links followed; empty for a stream */
};

/* A NULL path, or "-", is standard output. Only one may be open at a time. It must not move, and
 * needs closing whether or not this succeeds. */
bool output_file_open(struct output_file *file, const char *path, struct toon_error *error);

bool output_file_write(struct output_file *file, const char *bytes, size_t size,
                       struct toon_error *error);

/* Publishes the output, or discards it if `error` has failed. Returns whether all went well. */
bool output_file_close(struct output_file *file, struct toon_error *error);

#endif
