#include "cli/command.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* getopt_long's value for an option is its letter, or else LONG_ONLY plus its index. */
enum { MOST_OPTIONS = 32, LONG_ONLY = 256 };

/* A command's rows, and the same in getopt_long's two forms. */
struct option_list {
    int count;
    struct {
        const struct option_row *row;
        void *settings;
    } items[MOST_OPTIONS];
    struct option longs[MOST_OPTIONS + 1];
    char letters[sizeof "+:" + 2 * MOST_OPTIONS];
};

const struct option_row output_options[] = {
    { "output", 'o', "FILE", "write to FILE, whole or not at all", .set = option_set_text },
    { 0 },
};

void usage_error(const char *format, ...)
{
    struct toon_error error = { .status = TOON_OK };
    va_list arguments;
    va_start(arguments, format);
    error_format(&error, TOON_EOPTION, format, arguments);
    va_end(arguments);
    snprintf(error.hint, sizeof error.hint, "%s --help lists the options", command_name);
    report(NULL, &error);
    exit(EXIT_USAGE);
}

void exit_if_misused(const struct toon_error *error)
{
    if (error->status == TOON_EOPTION)
        usage_error("%s", error->reason);
    if (error_failed(error))
        exit((int)report(NULL, error));
}

static void prepare_process(void)
{
    /* A file-size limit should be a failed write, which is reported and cleaned up after. */
    signal(SIGXFSZ, SIG_IGN);
    /* A closed stream must not lend its number to a file, which would get what was meant for the
     * stream. Opened the wrong way round, it still fails when it is used. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            exit(EXIT_SYSTEM);
}

static void list_options(struct option_list *list, const struct option_row *rows, void *settings)
{
    for (const struct option_row *row = rows; row->name; row++) {
        const int i = list->count++;
        assert(i < MOST_OPTIONS);
        list->items[i].row = row;
        list->items[i].settings = settings;
        list->longs[i] = (struct option){ row->name, row->value ? required_argument : no_argument,
                                          NULL, row->letter ? row->letter : LONG_ONLY + i };
        if (row->letter)
            strncat(list->letters, (char[]){ row->letter, ':' }, row->value ? 2 : 1);
    }
}

static void print_help(const struct option_use *use)
{
    const struct option_list *const list = use->target;
    char labels[MOST_OPTIONS][40];
    int width = 0;
    for (int i = 0; i < list->count; i++) {
        const struct option_row *const row = list->items[i].row;
        const int length = snprintf(labels[i], sizeof labels[i], "  %s --%s%s%s  ",
                                    row->letter ? (char[]){ '-', row->letter, ',', 0 } : "   ",
                                    row->name, row->value ? " " : "", row->value ? row->value : "");
        width = length > width ? length : width;
    }
    prepare_process();
    puts(command_usage);
    for (int i = 0; i < list->count; i++) {
        printf("%-*s", width, labels[i]);
        for (const char *at = list->items[i].row->help; *at; at++)
            printf("%c%*s", *at, *at == '\n' ? width : 0, "");
        putchar('\n');
    }
    printf("\n%s", command_examples);
    exit((int)close_stdout(EXIT_DONE));
}

static void print_version(const struct option_use *use)
{
    (void)use;
    prepare_process();
    printf("%s %s (TOON %s)\n", command_name, TOON_VERSION, TOON_SPEC_VERSION);
    exit((int)close_stdout(EXIT_DONE));
}

static const struct option_row common_options[] = {
    { "help", 'h', NULL, "show this help", .set = print_help },
    { "version", 'V', NULL, "show the version", .set = print_version },
    { 0 },
};

/* `found` is getopt_long's answer for `argument`. */
static void apply_found(const struct option_list *list, int found, const char *argument)
{
    struct toon_error error = { .status = TOON_OK };
    const bool misused = found == '?' || found == ':';
    int i = 0;
    while (i < list->count && list->longs[i].val != (misused ? optopt : found))
        i++;
    if (i == list->count && optopt)
        usage_error("unknown option -%c", optopt);
    if (i == list->count)
        usage_error("unknown or ambiguous option %s", argument);
    const struct option_row *const row = list->items[i].row;
    if (misused)
        usage_error("--%s %s", row->name, row->value ? "needs a value" : "takes no value");
    option_apply(row, list->items[i].settings, row->value ? optarg : NULL, &error);
    exit_if_misused(&error);
}

void parse_options(int argc, char **argv, const struct option_group *groups,
                   enum option_order order)
{
    struct option_list list = { .letters = "+:" };
    const char *const letters = list.letters + (order == OPTIONS_ANYWHERE);
    for (const struct option_group *group = groups; group->rows; group++)
        list_options(&list, group->rows, group->settings);
    list_options(&list, common_options, &list);
    for (int found; (found = getopt_long(argc, argv, letters, list.longs, NULL)) != -1;)
        apply_found(&list, found, argv[optind - 1]);
    prepare_process();
}

bool parse_decimal(const char *text, double highest, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "0123456789.")] && *value <= highest;
}

const char *only_operand(int argc, char **argv)
{
    if (argc - optind > 1)
        usage_error("only one input is read, but '%s' follows '%s'", argv[optind + 1],
                    argv[optind]);
    return optind < argc ? argv[optind] : "-";
}

enum exit_status close_stdout(enum exit_status status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    struct toon_error error = { .status = TOON_OK };
    error_system(&error, "write the output");
    return report(NULL, &error);
}
