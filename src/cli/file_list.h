/* The files that toon-count is to read. Each call reports its own failures, and goes on. */
#ifndef CLI_FILE_LIST_H
#define CLI_FILE_LIST_H

#include "base/buffer.h"
#include "cli/command.h"

/* Zeroed is empty. */
struct file_list {
    struct buffer paths; /* each with a NUL after it */
    size_t count;
    size_t binary; /* files that a tree had, and that were left out */
    enum exit_status status;
};

void file_list_add(struct file_list *list, const char *path);

/* A folder's text files, in order, without its links and hidden folders; or else the file. */
void file_list_add_tree(struct file_list *list, const char *path);

/* The names in a file, each ended by a NUL. */
void file_list_add_from(struct file_list *list, const char *path);

#endif
