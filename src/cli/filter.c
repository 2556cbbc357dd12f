#include "cli/filter.h"

#include "base/error.h"
#include "cli/report.h"

enum exit_status run_filter_to(const char *input_path, const char *output_path,
                               void (*convert)(struct filter *filter, const void *settings),
                               const void *settings, struct toon_error *outcome)
{
    struct filter filter = { .listener = report_listener(&filter.input.name) };
    if (input_file_open(&filter.input, input_path, &filter.error)) {
        if (output_file_open(&filter.output, output_path, &filter.error)) {
            convert(&filter, settings);
            input_file_check_unchanged(&filter.input, &filter.error);
        }
        if (!output_file_close(&filter.output, &filter.error) && !filter.output.released)
            input_file_put_back(&filter.input);
        input_file_close(&filter.input);
    }
    *outcome = filter.error;
    if (!error_failed(outcome))
        return EXIT_DONE;
    return report(filter.output.failed ? filter.output.name : filter.input.name, outcome);
}

enum exit_status run_filter(const char *input_path, const char *output_path,
                            void (*convert)(struct filter *filter, const void *settings),
                            const void *settings)
{
    return run_filter_to(input_path, output_path, convert, settings, &(struct toon_error){ 0 });
}

void filter_end_line(struct filter *filter)
{
    output_file_write(&filter->output, "\n", 1, &filter->error);
}
