/* A command's input: a file, or standard input for "-". */
#ifndef CLI_INPUT_FILE_H
#define CLI_INPUT_FILE_H

#include <sys/stat.h>

#include "base/buffer.h"

struct input_file {
    const char *name; /* for messages */
    struct toon_source source;
    int descriptor;
    off_t start; /* -1 unless it is a regular file */
    struct stat opened;
};

/* It must not move while it is open. On failure only `name` is set, and it needs no closing. */
bool input_file_open(struct input_file *file, const char *path, struct toon_error *error);

/* If the file changed while it was read, that replaces any error about its content. */
void input_file_check_unchanged(const struct input_file *file, struct toon_error *error);

/* Returns a seekable standard input to where it was, for the next command to read. */
void input_file_put_back(const struct input_file *file);
void input_file_close(const struct input_file *file);

/* For a reader that has written nothing yet: checks, puts back after a failure, and closes.
 * Returns whether all went well. */
bool input_file_finish(const struct input_file *file, struct toon_error *error);

/* Whether two paths are spelled alike or lead to one regular file. "-" is standard input in the
 * second, and never in the first. */
bool names_same_file(const char *path, const char *other);

/* Whether the name ends in .jsonl or .ndjson, in any case. */
bool names_json_lines(const char *path);

#endif
