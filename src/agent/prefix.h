/* toon-claude-shell. Claude Code gives a Bash call a file for its output, and reads that when the
 * call ends, or while it runs. So the command writes there as usual, and the file is rewritten
 * afterwards. */
#ifndef AGENT_PREFIX_H
#define AGENT_PREFIX_H

#include <sys/types.h>

/* The shell that the line was written for. */
char *prefix_shell(void);

/* Where a Bash call's output will start in its file. -1 for hooks, servers and all else. */
off_t prefix_output_start(void);

/* `status` is as from wait(2). On any trouble the file stays as it is. */
void prefix_rework(const char *line, off_t start, int status);

#endif
