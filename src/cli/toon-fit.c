#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include "agent/claude.h"
#include "agent/hook.h"
#include "cli/command.h"
#include "cli/input_file.h"
#include "cli/output_file.h"
#include "cli/tokenizer.h"

const char command_name[] = "toon-fit";
const char command_usage[] =
    "usage: toon-fit [OPTION]... [FILE]\n"
    "Fit any command's output into a budget of tokens, and say what was left out.\n"
    "The default budget is 4000. With no FILE, or -, read standard input.\n";
const char command_examples[] =
    "Examples:\n"
    "  make test 2>&1 | toon-fit -n 1000\n"
    "  kubectl get pods -o json | toon-fit --keep billing --save ~/.cache/toon-fit\n";

enum { GRACE_SECONDS = 2, POLL_MILLISECONDS = 200 };

struct settings {
    struct fit_settings fitting;
    const char *output;
    bool hook;
};

static void set_hook(const struct option_use *use)
{
    struct settings *const settings = use->target;
    if (strcmp(use->option.value, "claude") != 0)
        usage_error("--hook takes claude, not '%s'", use->option.value);
    settings->hook = true;
}

static const struct option_row own_options[] = {
    { "hook", 0, "claude", "answer a PostToolUse event of Claude Code", .set = set_hook },
    { 0 },
};

static void read_options(struct settings *settings, int argc, char **argv)
{
    struct toon_error error = { .status = TOON_OK };
    const char *tokenizer = NULL;
    const struct option_group groups[] = {
        { budget_options, &settings->fitting },  { tokenizer_options, &tokenizer },
        { fitting_options, &settings->fitting }, { own_options, settings },
        { output_options, &settings->output },   { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
    if (settings->hook && !tokenizer)
        tokenizer = claude_tokenizer();
    settings->fitting.tokenizer = choose_tokenizer(tokenizer);
    settings->fitting.notes = report_note_listener();
    fit_settings_open(&settings->fitting, &error);
    exit_if_misused(&error);
}

static volatile sig_atomic_t signalled;

static void note_signal(int number)
{
    (void)number;
    signalled = true;
}

/* A signal for the whole pipeline ends the command before this one, whose last words are worth
 * waiting for. If it goes on regardless, the input ends after a short grace. */
static ptrdiff_t read_until_signalled(void *context, char *bytes, size_t size)
{
    static time_t deadline;
    const struct input_file *const file = context;
    for (;;) {
        if (signalled && deadline == 0)
            deadline = time(NULL) + GRACE_SECONDS;
        if (signalled && time(NULL) >= deadline)
            return 0;
        const int ready =
            poll(&(struct pollfd){ file->descriptor, POLLIN, 0 }, 1, POLL_MILLISECONDS);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return file->source.read(file->source.context, bytes, size);
    }
}

static void catch_signals(void)
{
    static const int signals[] = { SIGHUP, SIGINT, SIGTERM };
    const struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signal(signals[i], SIG_IGN) != SIG_IGN)
            sigaction(signals[i], &action, NULL);
}

static bool fit_input(struct input_file *input, struct settings *settings, struct fitted *fitted,
                      struct toon_error *error)
{
    const struct toon_source source = { read_until_signalled, NULL, input };
    catch_signals();
    return settings->hook
               ? answer_hook(source, &settings->fitting, buffer_sink(&fitted->text), error)
               : fit_source(source, &settings->fitting, fitted, error);
}

static enum exit_status run(const char *path, struct settings *settings)
{
    struct toon_error error = { .status = TOON_OK };
    struct input_file input;
    struct output_file output;
    struct fitted fitted = { .tokens = 0 };
    if (!input_file_open(&input, path, &error))
        return report(input.name, &error);
    const bool done = fit_input(&input, settings, &fitted, &error);
    if (error_failed(&settings->fitting.unsaved))
        report(settings->fitting.folder, &settings->fitting.unsaved);
    if (done && output_file_open(&output, settings->output, &error))
        output_file_write(&output, fitted.text.bytes, fitted.text.length, &error);
    const bool written = done && output_file_close(&output, &error);
    input_file_close(&input);
    buffer_free(&fitted.text);
    return written ? EXIT_DONE : report(done ? output.name : input.name, &error);
}

int main(int argc, char **argv)
{
    static struct settings settings = { .fitting = FIT_DEFAULTS };
    read_options(&settings, argc, argv);
    const enum exit_status status = run(only_operand(argc, argv), &settings);
    fit_settings_close(&settings.fitting);
    /* Claude Code reads a hook's answer only after status 0. */
    return (int)(error_failed(&settings.fitting.unsaved) && !settings.hook ? EXIT_SYSTEM : status);
}
