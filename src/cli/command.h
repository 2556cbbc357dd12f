/* What every command shares: its help, and reading its options. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <getopt.h>

#include "api/option.h"
#include "cli/report.h"

/* Each main file defines it. */
extern const char command_help[];

/* Ends every table of options. */
#define COMMON_OPTIONS                                                                             \
    { "help", no_argument, NULL, 'h' }, { "version", no_argument, NULL, 'V' },                     \
    {                                                                                              \
        NULL, 0, NULL, 0                                                                           \
    }

/* The first value for options that have no letter. */
enum { LONG_ONLY = 256 };

/* getopt_long, with the letters taken from the table. It answers --help and --version, and exits
 * on bad usage. After the last option it readies the process for work, and returns -1. */
int next_option(int argc, char **argv, const struct option *options);

/* What next_option has just found, for the library to read. Its value in the table is its own. */
struct toon_option option_found(const struct option *options, int found);

_Noreturn PRINTF_LIKE(1, 2) void usage_error(const char *format, ...);
void exit_if_misused(const struct toon_error *error);

/* These read optarg as the value of `option`, and exit if it is not one. */
uint64_t option_count(const char *option, uint64_t lowest, uint64_t highest);
uint8_t option_indent(void);
bool option_spec_is_3(void);

/* Reads digits with at most one point. False for any other text, or a value above `highest`. */
bool parse_decimal(const char *text, double highest, double *value);

/* The one operand after the options, or "-". */
const char *only_operand(int argc, char **argv);

/* For commands that print through stdio: output that did not arrive is a failure. */
enum exit_status close_stdout(enum exit_status status);

#endif
