/* What the commands that run another command share. */
#ifndef CLI_WRAPPER_H
#define CLI_WRAPPER_H

#include "cli/command.h"

/* As parse_options, but all from the first operand on belongs to the other command, which must be
 * there. */
void parse_wrapper_options(int argc, char **argv, const struct option_group *groups);

/* Runs it in place of this process, or reports why not and returns 126 or 127. */
int become_command(char *const *command);

#endif
