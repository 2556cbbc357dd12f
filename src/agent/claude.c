#include "agent/claude.h"

#include <sys/wait.h>

#include "agent/shell.h"

/* For these, Claude Code takes status 1 as an answer, such as that nothing matched. */
static bool ends_in_question(struct tree *tree, struct span line)
{
    const struct shell_command *last = shell_commands(tree, line);
    while (last && last->next)
        last = last->next;
    struct span words = last ? last->words : span_of("");
    const struct span name = shell_take_word(&words);
    return span_is(name, "git") ? span_is_among(shell_take_git_command(&words), "diff grep")
                                : span_is_among(name, "grep egrep fgrep rg find diff test [");
}

struct limit claude_bash_limit(struct tree *tree, struct span line, int status)
{
    const bool passed =
        WIFEXITED(status) &&
        (WEXITSTATUS(status) == 0 || (WEXITSTATUS(status) == 1 && ends_in_question(tree, line)));
    return passed ? CLAUDE_BASH : CLAUDE_FAILED_BASH;
}

const char *claude_tokenizer(void)
{
    return toon_tokenizer_name(TOON_CLAUDE_4_7);
}
