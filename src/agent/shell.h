/* The simple commands in a line for the shell, read closely enough to tell what prints. */
#ifndef AGENT_SHELL_H
#define AGENT_SHELL_H

#include "tree/tree.h"

struct shell_command {
    struct span words; /* unquoted, each with a NUL after it; no redirections */
    bool prints;       /* its standard output goes to no pipe or file of its own */
    struct shell_command *next;
};

/* In order, without the keywords and assignments before them. Nothing is expanded. */
struct shell_command *shell_commands(struct tree *tree, struct span line);

/* Takes the first word off. Empty when there are no more. */
struct span shell_take_word(struct span *words);

/* The same, less its folder. */
struct span shell_take_name(struct span *words);

/* Takes git's own options off, and then its subcommand. */
struct span shell_take_git_command(struct span *words);

#endif
