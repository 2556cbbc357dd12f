/* Counting files for toon-count, on every core that it may use. */
#ifndef CLI_COUNTING_H
#define CLI_COUNTING_H

#include "cli/command.h"
#include "toon_tokens.h"

struct file_count {
    const char *path;
    uint64_t tokens;
    bool counted;
};

/* Reports the files that fail in their order, and goes on. Returns the worst status. */
enum exit_status count_files(struct toon_counter *counter, struct file_count *counts, size_t count);

#endif
