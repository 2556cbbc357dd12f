/* Errors and warnings on stderr: `COMMAND: FILE:LINE:COLUMN: reason`, the line, and a hint. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "base/compiler.h"
#include "toon.h"

enum exit_status { EXIT_DONE, EXIT_REJECTED, EXIT_USAGE, EXIT_SYSTEM };

/* Each main file defines it. */
extern const char command_name[];

enum exit_status exit_status_of(enum toon_status status);

/* A finding whose status is TOON_OK is a warning. `file` may be NULL. A closed pipe is not
 * reported. Returns the exit status that the finding calls for. */
enum exit_status report(const char *file, const struct toon_error *finding);

/* As a warning, but labelled `note`: something was mended. */
void report_repair(const char *file, const struct toon_error *finding);

/* A line with no place and no label, such as a summary. Control characters are escaped. */
PRINTF_LIKE(1, 2) void report_note(const char *format, ...);

/* Reports each finding under the name that *file holds at the time. */
struct toon_listener report_listener(const char **file);

/* Prints the reason of each finding as report_note does. */
struct toon_listener report_note_listener(void);

/* Writes text with its control characters and ill-formed bytes escaped. Returns its width. */
size_t print_escaped(FILE *stream, const char *text, size_t length);

bool wants_colour(FILE *stream);

#endif
