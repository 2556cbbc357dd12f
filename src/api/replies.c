#include "api/replies.h"

#include "api/decoding.h"
#include "reply/require.h"
#include "tree/io.h"

static void set_partial(const struct option_use *use)
{
    struct reply_settings *const settings = use->target;
    settings->options.partial = use->row->constant;
    settings->is_reply = true;
}

static void set_required(const struct option_use *use)
{
    struct reply_settings *const settings = use->target;
    settings->required = requirement_checked(use->option.value, use->error);
}

const struct option_row reply_reading_options[] = {
    { "json", 0, NULL, "also read a reply that is JSON, as --schema does",
      OPTION_FIELD(struct reply_settings, options.json) },
    { "partial", 0, NULL, "give the rows that are certain, though others were lost", set_partial,
      .constant = true },
    { "whole", 0, NULL, "fail if anything was dropped or cut (the default)", set_partial,
      .constant = false },
    { "require", 0, "A,B", "fail unless the result is a table whose rows have these fields",
      .set = set_required },
    { 0 },
};

struct schema_setting {
    struct tree *tree;
    const struct schema *schema;
};

static void set_schema(const struct option_use *use)
{
    struct schema_setting *const setting = use->target;
    struct toon_memory json = { use->option.value, strlen(use->option.value), 0 };
    setting->schema = schema_load(setting->tree, toon_memory_source(&json));
    if (use->error->status == TOON_EINPUT || use->error->status == TOON_ELIMIT) {
        const struct toon_error fault = *use->error;
        use->error->status = TOON_EOPTION;
        snprintf(use->error->reason, sizeof fault.reason, "--schema: %.180s", fault.reason);
    }
}

/* A public call takes the schema itself, where toon-decode takes its file. */
static const struct option_row schema_options[] = {
    { "schema", .value = "JSON", .set = set_schema },
    { 0 },
};

static char *report_as_text(const struct reply_report *report, struct toon_error *outcome)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer json = { 0 };
    report_write_json(report, outcome, buffer_sink(&json), &error);
    char *const text = buffer_release(&json, NULL, &error);
    if (!text)
        error_memory(outcome);
    return text;
}

char *toon_read_reply(struct toon_source reply, size_t *result_length,
                      const struct toon_option *options, const struct toon_listener *listener,
                      char **report, struct toon_error *error)
{
    struct toon_error spare;
    struct reply_settings settings = {
        .options.decoding = { .refuse_foreign = true, .listener = listener_or_none(listener) }
    };
    struct reply_options *const reading = &settings.options;
    struct reply_report notes = { 0 };
    struct buffer json = { 0 };
    struct tree tree;
    struct node value;
    struct schema_setting given = { &tree, NULL };
    const struct option_group groups[] = {
        { schema_options, &given },
        { reply_reading_options, &settings },
        { decoding_options, &reading->decoding },
        { syntax_options, &reading->decoding },
        { 0 },
    };
    tree_open(&tree, error = error_begin(error, &spare));
    options_apply(groups, options, error);
    reading->schema = given.schema;
    reading->json |= reading->schema != NULL;
    if (reading->schema && reading->decoding.expand_paths)
        error_set(error, TOON_EOPTION, "--schema does not go with --expand-paths");
    if (!error_failed(error) && reply_read(&tree, reply, reading, &value, &notes) &&
        require_fields(&tree, &value, reading->decoding.name, settings.required,
                       reading->schema ? NULL : &notes))
        tree_write_selected(&value, buffer_sink(&json), &reading->decoding, error);
    for (size_t i = 0; i < notes.note_count; i++) {
        const struct toon_error finding = note_as_finding(notes.notes + i);
        listener_notify(&reading->decoding.listener, &finding);
    }
    if (report)
        *report = report_as_text(&notes, error);
    report_free(&notes);
    tree_close(&tree);
    return buffer_release(&json, result_length, error);
}

char *toon_reply_prompt(size_t *result_length, const struct toon_option *options,
                        struct toon_error *error)
{
    struct toon_error spare;
    struct buffer prompt = { 0 };
    struct tree tree;
    struct schema_setting given = { &tree, NULL };
    tree_open(&tree, error = error_begin(error, &spare));
    options_apply((struct option_group[]){ { schema_options, &given }, { 0 } }, options, error);
    if (!given.schema)
        error_set(error, TOON_EOPTION, "--prompt needs --schema");
    if (!error_failed(error))
        schema_write_prompt(given.schema, &prompt, error);
    tree_close(&tree);
    return buffer_release(&prompt, result_length, error);
}
