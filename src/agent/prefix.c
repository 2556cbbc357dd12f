#include "agent/prefix.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/claude.h"
#include "agent/file_reads.h"
#include "agent/printout.h"
#include "agent/shell.h"
#include "base/descriptor.h"
#include "base/source.h"

/* For a Bash call SHELL is the one that Claude Code chose. For a hook it may be any, even fish. */
char *prefix_shell(void)
{
    static char bash[] = "/bin/bash", sh[] = "/bin/sh";
    char *const shell = getenv("SHELL");
    if (shell && (strstr(shell, "bash") || strstr(shell, "zsh")) && access(shell, X_OK) == 0)
        return shell;
    return access(bash, X_OK) == 0 ? bash : sh;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

off_t prefix_output_start(void)
{
    struct stat output, errors;
    return fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) &&
                   (fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND) &&
                   fstat(STDERR_FILENO, &errors) == 0 && is_same_file(&output, &errors)
               ? output.st_size
               : -1;
}

/* Standard output itself can only be appended to. */
static int reopen_output(void)
{
#ifdef F_GETPATH
    char path[SAVING_PATH];
    return fcntl(STDOUT_FILENO, F_GETPATH, path) == 0 ? open(path, O_RDWR) : -1;
#else
    return open("/proc/self/fd/1", O_RDWR);
#endif
}

/* Claude Code sets the shell up, gives the model's command to eval, and notes the folder. */
static struct span model_command(struct tree *tree, struct span line)
{
    for (const struct shell_command *each = shell_commands(tree, line); each; each = each->next) {
        struct span words = each->words;
        if (span_is(shell_take_word(&words), "eval"))
            return shell_take_word(&words);
    }
    return line;
}

/* What the command left running may have printed since, and that must not be lost. Only a text that
 * needs no more of the disk is sure to be written whole. */
static void replace(int file, off_t start, const struct stat *before, const struct buffer *text)
{
    struct stat now;
    if (fstat(file, &now) == 0 && is_same_file(&now, before) && now.st_size == before->st_size &&
        (off_t)text->length <= now.st_size - start && lseek(file, start, SEEK_SET) == start &&
        descriptor_write(file, text->bytes, text->length))
        (void)!ftruncate(file, start + (off_t)text->length);
}

static void rework_file(struct tree *tree, int file, off_t start, const struct stat *output,
                        struct limit limit)
{
    struct fit_settings fitting = FIT_DEFAULTS;
    struct printout printout = { .offset = 0 };
    struct rules rules;
    fitting.tokenizer = claude_tokenizer();
    rules_open(&rules, &fitting);
    if (fit_settings_open(&fitting, tree->error) && lseek(file, start, SEEK_SET) == start &&
        printout_open(&printout, descriptor_source(&file), tree->error) &&
        printout_rework(&printout, tree, &rules, limit))
        replace(file, start, output, &printout.text);
    printout_close(&printout);
    fit_settings_close(&fitting);
}

void prefix_rework(const char *line, off_t start, int status)
{
    struct toon_error error = { .status = TOON_OK };
    struct stat output;
    struct tree tree;
    if (fstat(STDOUT_FILENO, &output) != 0 || output.st_size <= start)
        return;
    tree_open(&tree, &error);
    const int file = line_reads_file(&tree, span_of(line)) ? -1 : reopen_output();
    if (file >= 0) {
        rework_file(&tree, file, start, &output,
                    claude_bash_limit(&tree, model_command(&tree, span_of(line)), status));
        close(file);
    }
    tree_close(&tree);
}
