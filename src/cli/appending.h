/* Adding lines to a file that other programs add to as well. */
#ifndef CLI_APPENDING_H
#define CLI_APPENDING_H

#include "base/buffer.h"

enum linking { FOLLOW_LINK, REFUSE_LINK };

/* Creates the file and its folders if need be, and waits for flock(2) on it. The stream is for
 * reading; closing it gives up the lock. NULL after recording a failure. */
FILE *appending_open(const char *path, enum linking linking, struct toon_error *error);

/* Adds all of the lines and syncs them, or adds nothing, even if this process is killed. They
 * start on a line of their own. */
bool appending_add(FILE *file, const struct buffer *lines, struct toon_error *error);

/* So that the file's name outlives a power cut. */
void sync_folder_of(const char *path);

#endif
