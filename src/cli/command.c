#include "cli/command.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/literal.h"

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

uint64_t option_count(const char *option, uint64_t lowest, uint64_t highest)
{
    uint64_t count = 0;
    const char *at = optarg;
    for (; is_digit(*at) && count < UINT64_MAX / 10; at++)
        count = count * 10 + (uint64_t)(*at - '0');
    if (at != optarg && *at == '\0' && count >= lowest && count <= highest)
        return count;
    if (highest >= INT64_MAX)
        usage_error("%s takes a whole number from %" PRIu64 ", not '%s'", option, lowest, optarg);
    usage_error("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, lowest,
                highest, optarg);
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
    const char major = optarg[0];
    if ((major != '3' && major != '4') ||
        (optarg[1] && (optarg[1] != '.' || !is_digit(optarg[2]) || optarg[3])))
        usage_error("--spec takes 3 or 4, not '%s'", optarg);
    return major == '3';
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
