/* What every command shares: its help, and reading its options. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <getopt.h>

#include "api/option.h"
#include "cli/report.h"

/* Each main file defines them. --help prints them before and after the options. */
extern const char command_usage[], command_examples[];

/* Fills in a const char *. */
extern const struct option_row output_options[];

enum option_order { OPTIONS_ANYWHERE, OPTIONS_BEFORE_OPERANDS };

/* Applies the command line's options, leaves optind at the first operand, and readies the process
 * for work. It answers --help and --version, and exits on bad usage. */
void parse_options(int argc, char **argv, const struct option_group *groups,
                   enum option_order order);

_Noreturn PRINTF_LIKE(1, 2) void usage_error(const char *format, ...);
void exit_if_misused(const struct toon_error *error);

/* Reads digits with at most one point. False for any other text, or a value above `highest`. */
bool parse_decimal(const char *text, double highest, double *value);

/* The one operand after the options, or "-". */
const char *only_operand(int argc, char **argv);

/* For commands that print through stdio: output that did not arrive is a failure. */
enum exit_status close_stdout(enum exit_status status);

#endif
