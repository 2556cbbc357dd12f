#include <string.h>

#include "agent/child.h"
#include "agent/prefix.h"
#include "cli/wrapper.h"

const char command_name[] = "toon-claude-shell";
const char command_usage[] = "usage: toon-claude-shell LINE\n"
                             "Run a line in the user's shell for Claude Code. Where it would cut a "
                             "command's output, cut in\n"
                             "its place, so that the failure reaches the model.\n";
const char command_examples[] = "Example:\n"
                                "  CLAUDE_CODE_SHELL_PREFIX=toon-claude-shell claude\n";

int main(int argc, char **argv)
{
    /* A line runs in the process as it came, which reading options would change. */
    if (argc != 2 || (*argv[1] == '-' && !strchr(argv[1], ' '))) {
        parse_options(argc, argv, &(struct option_group){ 0 }, OPTIONS_ANYWHERE);
        usage_error("one line for the shell is needed, as a single argument");
    }
    char *const command[] = { prefix_shell(), (char[]){ "-c" }, argv[1], NULL };
    const off_t start = prefix_output_start();
    struct child child;
    if (start < 0 || !child_start(&child, command, CHILD_PLAIN))
        return become_command(command);
    child_wait(&child);
    prefix_rework(argv[1], start, child.status);
    child_end_alike(&child);
}
