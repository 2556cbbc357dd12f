#include "api/replies.h"

#include "reply/require.h"
#include "tree/io.h"

void reply_take_option(struct reply_options *reading, const char **required,
                       struct toon_option option, struct toon_error *error)
{
    if (option_is_flag(option, "json", error))
        reading->json = true;
    else if (option_is_flag(option, "whole", error))
        reading->partial = false;
    else if (option_is_flag(option, "partial", error))
        reading->partial = true;
    else if (option_has_value(option, "require", error))
        *required = requirement_checked(option.value, error);
    else if (!decoding_take_option(&reading->decoding, option, error))
        option_refuse(option, error);
}

static const struct schema *option_schema(struct tree *tree, const char *json)
{
    if (tree_failed(tree))
        return NULL;
    const struct schema *const schema =
        schema_load(tree, toon_memory_source(&(struct toon_memory){ json, strlen(json), 0 }));
    if (tree->error->status == TOON_EINPUT || tree->error->status == TOON_ELIMIT) {
        const struct toon_error fault = *tree->error;
        tree->error->status = TOON_EOPTION;
        snprintf(tree->error->reason, sizeof fault.reason, "--schema: %.180s", fault.reason);
    }
    return schema;
}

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
    struct reply_options reading = { .decoding = { .refuse_foreign = true,
                                                   .listener = listener_or_none(listener) } };
    const char *required = NULL;
    struct reply_report notes = { 0 };
    struct buffer json = { 0 };
    struct tree tree;
    struct node value;
    tree_open(&tree, error = error_begin(error, &spare));
    OPTION_EACH (option, options) {
        if (option_has_value(*option, "schema", error))
            reading.schema = option_schema(&tree, option->value);
        else
            reply_take_option(&reading, &required, *option, error);
    }
    reading.json |= reading.schema != NULL;
    if (reading.schema && reading.decoding.expand_paths)
        error_set(error, TOON_EOPTION, "--schema does not go with --expand-paths");
    if (!error_failed(error) && reply_read(&tree, reply, &reading, &value, &notes) &&
        require_fields(&tree, &value, reading.decoding.name, required,
                       reading.schema ? NULL : &notes))
        tree_write_selected(&value, buffer_sink(&json), &reading.decoding, error);
    for (size_t i = 0; i < notes.note_count; i++) {
        const struct toon_error finding = note_as_finding(notes.notes + i);
        listener_notify(&reading.decoding.listener, &finding);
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
    const struct schema *schema = NULL;
    struct buffer prompt = { 0 };
    struct tree tree;
    tree_open(&tree, error = error_begin(error, &spare));
    OPTION_EACH (option, options) {
        if (option_has_value(*option, "schema", error))
            schema = option_schema(&tree, option->value);
        else
            option_refuse(*option, error);
    }
    if (!schema)
        error_set(error, TOON_EOPTION, "--prompt needs --schema");
    if (!error_failed(error))
        schema_write_prompt(schema, &prompt, error);
    tree_close(&tree);
    return buffer_release(&prompt, result_length, error);
}
