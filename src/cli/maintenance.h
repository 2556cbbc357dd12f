/* Finding the store, and the tasks on the entries that it has. Each reports its own failure. */
#ifndef CLI_MAINTENANCE_H
#define CLI_MAINTENANCE_H

#include "cli/command.h"
#include "facts/location.h"

/* Exits if there is no store for `directory`, or if `output` is one of its files. Both may be NULL.
 */
void locate_store(const char *directory, const char *output, struct store_location *store);

enum exit_status check_entries(const char *path);
enum exit_status list_entries(const char *path);
enum exit_status forget_entry(const char *path, const char *id);

#endif
