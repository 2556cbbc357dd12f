/* Running one input through to one output, with all that every filter promises. */
#ifndef CLI_FILTER_H
#define CLI_FILTER_H

#include "cli/command.h"
#include "cli/input_file.h"
#include "cli/output_file.h"

struct filter {
    struct input_file input;
    struct output_file output;
    struct toon_listener listener; /* prints warnings under the input's name */
    struct toon_error error;
};

/* `convert` leaves any failure in filter->error, which is then reported. */
enum exit_status run_filter(const char *input_path, const char *output_path,
                            void (*convert)(struct filter *filter, const void *settings),
                            const void *settings);

/* The same, and tells how it ended. */
enum exit_status run_filter_to(const char *input_path, const char *output_path,
                               void (*convert)(struct filter *filter, const void *settings),
                               const void *settings, struct toon_error *outcome);

/* Ends the output's last line, unless the conversion has failed. */
void filter_end_line(struct filter *filter);

#endif
