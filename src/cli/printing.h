/* -o for commands that print through stdio. */
#ifndef CLI_PRINTING_H
#define CLI_PRINTING_H

#include "cli/command.h"

/* Points standard output at a file that is written beside `path`, unless that is NULL. Exits if
 * it cannot. */
void printing_begin(const char *path);

/* Flushes, and puts the file in place unless the status is worse than `worst_kept`. Returns the
 * status to exit with. */
enum exit_status printing_end(enum exit_status status, enum exit_status worst_kept);

#endif
