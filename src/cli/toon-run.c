#include <stdlib.h>
#include <unistd.h>

#include "agent/claude.h"
#include "agent/run.h"
#include "base/descriptor.h"
#include "cli/output_file.h"
#include "cli/tokenizer.h"
#include "cli/wrapper.h"

const char command_name[] = "toon-run";
const char command_help[] =
    "usage: toon-run [OPTION]... COMMAND [ARG]...\n"
    "Run a command, fit its output and errors together for a model, and exit with its status.\n"
    "\n"
    "  -n, --max-tokens N  a budget for any output (default: 4000 for what an agent would cut)\n"
    "  -t, --tokenizer T   " TOKENIZER_HELP
    "  -q, --query TEXT    in a cut, keep what is relevant to these words\n"
    "      --keep REGEX    in a cut, keep the lines and records that match, before others\n"
    "      --save DIR      keep the whole of a cut output there (default ~/.cache/toon-fit)\n"
    "      --explain       say on stderr what was done\n"
    "  -o, --output FILE   write to FILE when the command has ended\n"
    "  -h, --help          show this help\n"
    "  -V, --version       show the version\n"
    "\n"
    "Examples:\n"
    "  toon-run make test\n"
    "  toon-run -n 1000 -q billing kubectl get pods -o json\n";

/* Returns the output's path, or NULL. */
static const char *read_options(struct fit_settings *fitting, int argc, char **argv)
{
    enum { KEEP = LONG_ONLY, SAVE, EXPLAIN };
    static const struct option options[] = {
        { "max-tokens", required_argument, NULL, 'n' },
        { "tokenizer", required_argument, NULL, 't' },
        { "query", required_argument, NULL, 'q' },
        { "keep", required_argument, NULL, KEEP },
        { "save", required_argument, NULL, SAVE },
        { "explain", no_argument, NULL, EXPLAIN },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct toon_error error = { .status = TOON_OK };
    const char *tokenizer = getenv("CLAUDECODE") ? claude_tokenizer() : NULL, *output = NULL;
    for (int option; (option = next_own_option(argc, argv, options)) != -1;
         exit_if_misused(&error)) {
        if (option == 't')
            tokenizer = optarg;
        else if (option == 'o')
            output = optarg;
        else
            fit_take_option(fitting, option_found(options, option), &error);
    }
    fitting->tokenizer = choose_tokenizer(tokenizer);
    fitting->notes = report_note_listener();
    fit_settings_open(fitting, &error);
    exit_if_misused(&error);
    return output;
}

/* The command has run, so what the file does not take goes to standard output. */
static void write_file(const char *path, const struct buffer *text, struct toon_error *error)
{
    struct output_file file;
    if (output_file_open(&file, path, error) && text->length > 0)
        output_file_write(&file, text->bytes, text->length, error);
    if (!output_file_close(&file, error))
        descriptor_write(STDOUT_FILENO, text->bytes, text->length);
}

int main(int argc, char **argv)
{
    static struct fit_settings fitting = FIT_DEFAULTS;
    const char *const path = read_options(&fitting, argc, argv);
    struct toon_error trouble = { .status = TOON_OK }, error = trouble;
    struct buffer held = { 0 };
    struct rules rules;
    struct child child;
    rules_open(&rules, &fitting);
    if (!child_start(&child, argv + optind, CHILD_CAPTURED))
        return become_command(argv + optind);
    if (!run_collect(&child, argv + optind, &rules,
                     path ? buffer_sink(&held) : run_standard_output(), &trouble))
        error_system(&error, "write the output");
    else if (path)
        write_file(path, &held, &error);
    buffer_free(&held);
    fit_settings_close(&fitting);
    if (error_failed(&trouble))
        report_note("%s", trouble.reason);
    run_release(&child);
    if (error_failed(&error))
        report(path, &error);
    if (error_failed(&error) && child.status == 0)
        return EXIT_SYSTEM;
    child_end_alike(&child);
}
