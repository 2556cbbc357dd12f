#include <stdlib.h>
#include <unistd.h>

#include "agent/claude.h"
#include "agent/run.h"
#include "base/descriptor.h"
#include "cli/output_file.h"
#include "cli/tokenizer.h"
#include "cli/wrapper.h"

const char command_name[] = "toon-run";
const char command_usage[] =
    "usage: toon-run [OPTION]... COMMAND [ARG]...\n"
    "Run a command, fit its output and errors together for a model, and exit with its status.\n"
    "Without -n, only what an agent would cut is fitted, to 4000 tokens.\n"
    "Without --save, the whole of a cut output is kept in ~/.cache/toon-fit.\n";
const char command_examples[] = "Examples:\n"
                                "  toon-run make test\n"
                                "  toon-run -n 1000 -q billing kubectl get pods -o json\n";

/* Returns the output's path, or NULL. */
static const char *read_options(struct fit_settings *fitting, int argc, char **argv)
{
    struct toon_error error = { .status = TOON_OK };
    const char *tokenizer = getenv("CLAUDECODE") ? claude_tokenizer() : NULL, *output = NULL;
    const struct option_group groups[] = {
        { budget_options, fitting },
        { tokenizer_options, &tokenizer },
        { fitting_options, fitting },
        { output_options, &output },
        { 0 },
    };
    parse_wrapper_options(argc, argv, groups);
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
