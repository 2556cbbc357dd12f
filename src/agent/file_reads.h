/* Whether a call shows a file. An agent edits files by quoting them, so that text must not change.
 * In doubt the answer is yes, which only leaves the result as it would be without us. */
#ifndef AGENT_FILE_READS_H
#define AGENT_FILE_READS_H

#include "agent/splice.h"

bool line_reads_file(struct tree *tree, struct span line);
bool command_reads_file(struct tree *tree, char *const *command);

/* By its name alone, and by the arguments of one call. */
bool tool_reads_files(struct span name);
bool call_reads_file(struct tree *tree, struct span name, const struct splice *arguments);

#endif
