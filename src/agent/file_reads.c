#include "agent/file_reads.h"

#include "agent/shell.h"
#include "fit/saving.h"

enum { DEEPEST_QUOTING = 4, LONGEST_WORD = 16 };

static const char readers[] = "cat head tail nl tac bat batcat less more zcat";

/* The first run the command that follows their options, and the others one anywhere after them. */
static const char prefixes[] = "eval exec command builtin time timeout env nice nohup busybox";
static const char runners[] = "sudo doas xargs find sh bash zsh dash ssh docker podman kubectl";

static bool commands_read(struct tree *tree, struct span line, unsigned depth);

static bool edits_in_place(struct span words)
{
    while (words.length > 0) {
        const struct span word = shell_take_word(&words);
        if (span_starts(word, "--in-place") ||
            (span_starts(word, "-") && word.text[strspn(word.text, "-Enrsuz")] == 'i'))
            return true;
    }
    return false;
}

/* However it is read, a saved copy is not to be cut again. */
static bool names_saved_copy(struct span words)
{
    while (words.length > 0)
        if (saving_is_name(shell_take_name(&words)))
            return true;
    return false;
}

static bool words_read(struct tree *tree, struct span words, unsigned depth)
{
    if (names_saved_copy(words))
        return true;
    for (bool anywhere = false, first = true; words.length > 0; first = false) {
        const char *const word = words.text;
        const struct span name = shell_take_name(&words);
        if (!first && strpbrk(word, " \t\n;&|<")) {
            if (commands_read(tree, span_of(word), depth + 1))
                return true;
        } else if (span_is_among(name, readers)) {
            return true;
        } else if (span_is_among(name, "sed gsed")) {
            return !edits_in_place(words);
        } else if (span_is(name, "git")) {
            return span_is_among(shell_take_git_command(&words), "show cat-file");
        } else if (span_is_among(name, runners)) {
            anywhere = true;
        } else if (!anywhere && !span_is_among(name, prefixes) && *word != '-' &&
                   !is_digit(*word) && !strchr(word, '=')) {
            break;
        }
    }
    return false;
}

static bool commands_read(struct tree *tree, struct span line, unsigned depth)
{
    if (depth > DEEPEST_QUOTING)
        return true;
    for (const struct shell_command *each = shell_commands(tree, line); each; each = each->next)
        if (each->prints && words_read(tree, each->words, depth))
            return true;
    return tree_failed(tree);
}

bool line_reads_file(struct tree *tree, struct span line)
{
    return commands_read(tree, line, 0);
}

bool command_reads_file(struct tree *tree, char *const *command)
{
    struct buffer words = { 0 };
    bool whole = true;
    for (; *command; command++)
        whole &= buffer_append(&words, *command, strlen(*command) + 1);
    const bool reads = !whole || words_read(tree, (struct span){ words.bytes, words.length }, 0);
    buffer_free(&words);
    return reads;
}

/* Whether a name such as read_file or getFileContents has one of the words. */
static bool has_word(struct span name, const char *list)
{
    char word[LONGEST_WORD];
    size_t length = 0;
    for (size_t i = 0; i <= name.length; i++) {
        const bool letter = i < name.length && is_letter(name.text[i]);
        if (!letter || (i > 0 && name.text[i] <= 'Z' && name.text[i - 1] >= 'a')) {
            if (span_is_among((struct span){ word, length }, list))
                return true;
            length = 0;
        }
        if (letter && length < sizeof word)
            word[length++] = lower_case(name.text[i]);
    }
    return false;
}

bool tool_reads_files(struct span name)
{
    if (has_word(name, "info metadata list search"))
        return false;
    return has_word(name, "cat readfile") ||
           (has_word(name, "read view") && has_word(name, "file files")) ||
           (has_word(name, "get open show fetch download content contents") &&
            has_word(name, "file blob"));
}

bool call_reads_file(struct tree *tree, struct span name, const struct splice *arguments)
{
    const bool reads = has_word(name, "read view");
    SLOT_EACH (argument, arguments)
        if (reads ? has_word(argument->key, "path paths file files filename filepath")
                  : argument->type == TOON_STRING && has_word(argument->key, "command cmd") &&
                        (span_is(argument->text, "view") || line_reads_file(tree, argument->text)))
            return true;
    return tool_reads_files(name);
}
