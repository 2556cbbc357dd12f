#include "cli/replies.h"

#include <stdlib.h>

#include "cli/report.h"
#include "facts/reading.h"
#include "reply/require.h"
#include "tree/io.h"

const struct schema *load_schema(struct tree *tree, const char *path)
{
    struct input_file file;
    const struct schema *schema = NULL;
    if (input_file_open(&file, path, tree->error)) {
        schema = schema_load(tree, file.source);
        input_file_close(&file);
    }
    if (schema)
        return schema;
    const enum exit_status status = report(file.name, tree->error);
    exit((int)(status == EXIT_REJECTED ? EXIT_USAGE : status));
}

enum exit_status print_prompt(const struct reply_job *job, const char *output_path)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer prompt = { 0 };
    struct output_file output;
    if (output_file_open(&output, output_path, &error) &&
        schema_write_prompt(job->facts ? &facts_schema : job->settings.options.schema, &prompt,
                            &error))
        output_file_write(&output, prompt.bytes, prompt.length, &error);
    buffer_free(&prompt);
    if (output_file_close(&output, &error))
        return EXIT_DONE;
    const enum exit_status status = report(output.failed ? output.name : NULL, &error);
    return status == EXIT_REJECTED ? EXIT_USAGE : status;
}

static void print_notes(const char *file, const struct reply_report *notes)
{
    size_t count = 0;
    for (size_t i = 0; i < notes->note_count; i++) {
        const struct toon_error finding = note_as_finding(notes->notes + i);
        if (notes->notes[i].kind == NOTE_DROPPED)
            report(file, &finding);
        else
            report_repair(file, &finding);
    }
    for (enum note_kind kind = 0; kind < NOTE_KINDS; kind++)
        count += notes->counts[kind];
    if (count > notes->note_count)
        report_note("%zu more repairs and drops are not listed; %zu rows were dropped in all",
                    count - notes->note_count, notes->dropped);
}

/* What a run leaves for its report. */
struct reading {
    const struct reply_job *job;
    struct reply_report *report;
};

static bool read_input(struct filter *filter, const struct reading *reading, struct tree *tree,
                       struct node *value)
{
    const struct reply_job *const job = reading->job;
    struct reply_options options = job->settings.options;
    options.decoding.listener = filter->listener;
    if (job->facts)
        return facts_read_reply(tree, filter->input.source, options, value, reading->report);
    if (job->settings.is_reply)
        return reply_read(tree, filter->input.source, &options, value, reading->report);
    return tree_read_toon(tree, filter->input.source, &options.decoding, &(uint64_t){ UINT64_MAX },
                          value);
}

static void decode_reply(struct filter *filter, const void *context)
{
    const struct reading *const reading = context;
    const struct reply_job *const job = reading->job;
    struct toon_decode_options output = job->settings.options.decoding;
    struct tree tree;
    struct node value;
    output.name = job->facts ? NULL : output.name;
    tree_open(&tree, &filter->error);
    if (read_input(filter, reading, &tree, &value))
        require_fields(&tree, &value, output.name, job->settings.required,
                       job->settings.is_reply && !job->facts && !job->settings.options.schema
                           ? reading->report
                           : NULL);
    print_notes(filter->input.name, reading->report);
    if (!tree_failed(&tree))
        tree_write_selected(&value, filter->output.sink, &output, &filter->error);
    if (output.layout != TOON_JSON_LINES)
        filter_end_line(filter);
    tree_close(&tree);
}

enum exit_status run_reply_filter(const char *input_path, const char *output_path,
                                  const struct reply_job *job)
{
    struct reply_report notes = { 0 };
    struct toon_error outcome = { .status = TOON_OK }, error = outcome;
    enum exit_status status = run_filter_to(input_path, output_path, decode_reply,
                                            &(struct reading){ job, &notes }, &outcome);
    struct output_file file;
    if (job->report) {
        if (output_file_open(&file, job->report, &error))
            report_write_json(&notes, &outcome, file.sink, &error);
        status = output_file_close(&file, &error) ? status : report(file.name, &error);
    }
    report_free(&notes);
    return status;
}
