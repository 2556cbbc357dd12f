#include "agent/shell.h"

enum { MOST_HERE_DOCUMENTS = 8 };

struct scanner {
    struct span rest;
    char *start, *end; /* of the present command's words */
    bool prints;
    struct span delimiters[MOST_HERE_DOCUMENTS]; /* of those that begin on the next line */
    size_t delimiter_count;
};

static char take_byte(struct scanner *scanner)
{
    const char byte = *scanner->rest.text;
    scanner->rest = span_inside(scanner->rest, 1, 0);
    return byte;
}

static bool comes_next(const struct scanner *scanner, const char *bytes)
{
    return scanner->rest.length > 0 && byte_is_among(*scanner->rest.text, bytes);
}

/* What a substitution prints becomes a word, so it is passed over. */
static bool skip_substitution(struct scanner *scanner)
{
    if (span_take(&scanner->rest, "`")) {
        while (scanner->rest.length > 0 && take_byte(scanner) != '`')
            ;
        return true;
    }
    if (!comes_next(scanner, "$<>") || !span_starts(span_inside(scanner->rest, 1, 0), "("))
        return false;
    scanner->rest = span_inside(scanner->rest, 2, 0);
    for (size_t depth = 1; depth > 0 && scanner->rest.length > 0;) {
        const char byte = take_byte(scanner);
        depth = depth + (byte == '(') - (byte == ')');
    }
    return true;
}

/* Writes it after the command's words, without adding it to them. */
static struct span read_word(struct scanner *scanner)
{
    char *end = scanner->end;
    for (char quote = '\0'; scanner->rest.length > 0;) {
        if (quote != '\'' && skip_substitution(scanner))
            continue;
        if (!quote && comes_next(scanner, " \t\n;&|()<>"))
            break;
        const char byte = take_byte(scanner);
        if (quote ? byte == quote : byte == '\'' || byte == '"')
            quote = (char)(quote ? '\0' : byte);
        else if (byte != '\\' || quote == '\'' || scanner->rest.length == 0)
            *end++ = byte;
        else if (!span_take(&scanner->rest, "\n"))
            *end++ = take_byte(scanner);
    }
    return span_between(scanner->end, end);
}

static void read_redirection(struct tree *tree, struct scanner *scanner, bool of_output)
{
    const bool here = !span_take(&scanner->rest, "<<<") &&
                      (span_take(&scanner->rest, "<<-") || span_take(&scanner->rest, "<<"));
    const bool writes = comes_next(scanner, ">");
    while (comes_next(scanner, "<>") || (writes && comes_next(scanner, "|")))
        take_byte(scanner);
    const bool duplicates = span_take(&scanner->rest, "&");
    while (comes_next(scanner, " \t"))
        take_byte(scanner);
    const struct span target = read_word(scanner);
    if (writes && of_output && !duplicates && !span_starts(target, "/dev/std"))
        scanner->prints = false;
    if (here && scanner->delimiter_count < MOST_HERE_DOCUMENTS) {
        const struct node copy = tree_string(tree, target);
        scanner->delimiters[scanner->delimiter_count++] = node_text(&copy);
    }
}

static struct span take_line(struct scanner *scanner)
{
    const struct span line = span_first_line(scanner->rest);
    scanner->rest = span_inside(scanner->rest, line.length, 0);
    return line;
}

static void skip_here_documents(struct scanner *scanner)
{
    for (size_t i = 0; i < scanner->delimiter_count; i++)
        while (span_take(&scanner->rest, "\n") &&
               !span_equal(span_strip(take_line(scanner), "\t"), scanner->delimiters[i]))
            ;
    scanner->delimiter_count = 0;
}

static void add_word(struct tree *tree, struct scanner *scanner)
{
    const struct span word = read_word(scanner);
    const bool leads =
        scanner->end == scanner->start &&
        (span_find(word, '=') || span_is_among(word, "! { } if then elif else while until do"));
    if (word.length == 1 && is_digit(*word.text) && comes_next(scanner, "<>")) {
        read_redirection(tree, scanner, *word.text == '1');
    } else if (word.length > 0 && !leads) {
        scanner->end += word.length;
        *scanner->end++ = '\0';
    }
}

static void read_command(struct tree *tree, struct scanner *scanner)
{
    while (scanner->rest.length > 0) {
        if (skip_substitution(scanner))
            continue;
        if (comes_next(scanner, " \t") || span_starts(scanner->rest, "&>"))
            take_byte(scanner);
        else if (comes_next(scanner, "#"))
            take_line(scanner);
        else if (comes_next(scanner, "<>"))
            read_redirection(tree, scanner, true);
        else if (!comes_next(scanner, "\n;&|()"))
            add_word(tree, scanner);
        else
            break;
    }
    if (scanner->delimiter_count > 0 && comes_next(scanner, "\n"))
        skip_here_documents(scanner);
    else if (scanner->rest.length > 0 && !span_take(&scanner->rest, "||"))
        scanner->prints &= take_byte(scanner) != '|';
}

struct shell_command *shell_commands(struct tree *tree, struct span line)
{
    struct shell_command *first = NULL, **link = &first;
    struct scanner scanner = { line, .end = tree_allocate(tree, line.length + 1, 2) };
    while (scanner.end && scanner.rest.length > 0) {
        scanner.start = scanner.end;
        scanner.prints = true;
        read_command(tree, &scanner);
        if (scanner.end > scanner.start && (*link = tree_allocate(tree, 1, sizeof **link))) {
            **link = (struct shell_command){ span_between(scanner.start, scanner.end),
                                             scanner.prints, NULL };
            link = &(*link)->next;
        }
    }
    return first;
}

struct span shell_take_word(struct span *words)
{
    const struct span word = span_of(words->length > 0 ? words->text : "");
    if (words->length > 0)
        *words = span_inside(*words, word.length + 1, 0);
    return word;
}

struct span shell_take_name(struct span *words)
{
    const struct span word = shell_take_word(words);
    const char *const slash = strrchr(word.text, '/');
    return slash ? span_of(slash + 1) : word;
}

struct span shell_take_git_command(struct span *words)
{
    struct span word;
    while (span_starts(word = shell_take_word(words), "-"))
        if (span_is_among(word, "-C -c --git-dir --work-tree"))
            shell_take_word(words);
    return word;
}
