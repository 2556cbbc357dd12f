#include "cli/command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static _Noreturn void refuse_option(int found, const char *argument, const struct option *options)
{
    while (options->name && options->val != optopt)
        options++;
    if (options->name)
        usage_error("--%s %s", options->name, found == ':' ? "needs a value" : "takes no value");
    if (optopt)
        usage_error("unknown option -%c", optopt);
    usage_error("unknown or ambiguous option %s", argument);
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

int next_option(int argc, char **argv, const struct option *options)
{
    char letters[2 * 52 + 2] = ":";
    size_t length = 1;
    for (const struct option *option = options; option->name; option++) {
        if (option->val >= LONG_ONLY)
            continue;
        letters[length++] = (char)option->val;
        if (option->has_arg == required_argument)
            letters[length++] = ':';
    }
    const int found = getopt_long(argc, argv, letters, options, NULL);
    if (found == '?' || found == ':')
        refuse_option(found, argv[optind - 1], options);
    const bool answers = found == 'h' || found == 'V';
    if (found == -1 || answers)
        prepare_process();
    if (!answers)
        return found;
    if (found == 'h')
        fputs(command_help, stdout);
    else
        printf("%s %s (TOON %s)\n", command_name, TOON_VERSION, TOON_SPEC_VERSION);
    exit((int)close_stdout(EXIT_DONE));
}

struct toon_option option_found(const struct option *options, int found)
{
    while (options->val != found)
        options++;
    return (struct toon_option){ options->name, options->has_arg ? optarg : NULL };
}

uint64_t option_count(const char *option, uint64_t lowest, uint64_t highest)
{
    struct toon_error error = { .status = TOON_OK };
    const struct toon_option found = { option + strlen("--"), optarg };
    const uint64_t count = option_number(found, lowest, highest, &error);
    exit_if_misused(&error);
    return count;
}

bool parse_decimal(const char *text, double highest, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "0123456789.")] && *value <= highest;
}

uint8_t option_indent(void)
{
    return (uint8_t)option_count("--indent", 1, TOON_MAX_INDENT);
}

bool option_spec_is_3(void)
{
    struct toon_error error = { .status = TOON_OK };
    const bool three = option_names_spec_3(optarg, &error);
    exit_if_misused(&error);
    return three;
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
