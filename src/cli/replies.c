#include "cli/replies.h"

#include <strings.h>

#include "base/error.h"
#include "base/source.h"
#include "base/span.h"
#include "cli/report.h"
#include "facts/fact.h"
#include "facts/reading.h"
#include "tree/tree.h"

#define DROPPED "dropped a row: "

/* Takes the next name of a list, whose text is NULL after the last. */
static struct span take_name(const char **list)
{
    const struct span name = { *list, strcspn(*list, ",") };
    *list = name.text[name.length] ? span_end(name) + 1 : NULL;
    return span_trim(name);
}

const char *option_required_fields(void)
{
    for (const char *list = optarg; list;)
        if (take_name(&list).length == 0)
            usage_error("--require takes field names between commas, not '%s'", optarg);
    return optarg;
}

static struct toon_error with_prefix(const struct toon_error *finding, const char *prefix)
{
    struct toon_error result = *finding;
    snprintf(result.reason, sizeof result.reason, "%s%.160s", prefix, finding->reason);
    return result;
}

static void report_reply_finding(void *context, enum reply_finding kind,
                                 const struct toon_error *finding)
{
    const struct filter *const filter = context;
    if (kind == REPLY_DROPPED) {
        const struct toon_error warning = with_prefix(finding, DROPPED);
        report(filter->input.name, &warning);
    } else {
        report_repair(filter->input.name, finding);
    }
}

static cJSON *find_field(const cJSON *row, struct span name, bool any_case)
{
    cJSON *field = cJSON_IsObject(row) ? row->child : NULL;
    while (field &&
           (strlen(field->string) != name.length ||
            (any_case ? strncasecmp : strncmp)(field->string, name.text, name.length) != 0))
        field = field->next;
    return field;
}

/* In a reply, a name that differs only in case takes the required spelling. */
static bool has_fields(const cJSON *table, const struct reply_settings *settings, bool *respelled,
                       struct toon_error *error)
{
    size_t number = 1;
    for (const cJSON *row = table->child; row; row = row->next, number++) {
        for (const char *list = settings->required; list;) {
            const struct span name = take_name(&list);
            if (find_field(row, name, false))
                continue;
            cJSON *const field = find_field(row, name, true);
            if (!field || !settings->mend || settings->facts)
                return error_set(error, TOON_EINPUT, "row %zu has no field '%.*s'", number,
                                 SPAN_QUOTED(name));
            memcpy(field->string, name.text, name.length);
            *respelled = true;
        }
    }
    return true;
}

/* The table is the root, or any field of it. An empty one counts only if no other has rows. */
static bool meets_requirement(struct filter *filter, const cJSON *root,
                              const struct reply_settings *settings)
{
    struct toon_error fault = { .status = TOON_OK };
    bool has_empty = false;
    const cJSON *table = cJSON_IsObject(root) ? root->child : root;
    for (; table; table = table->next) {
        bool respelled = false;
        has_empty |= cJSON_IsArray(table) && !table->child;
        if (!cJSON_IsArray(table) || !table->child ||
            (table != root && !cJSON_IsObject(table->child)) ||
            !has_fields(table, settings, &respelled, &fault))
            continue;
        const struct toon_error note = { .line = 1,
                                         .column = 1,
                                         .reason = "a required field is named in another case" };
        if (respelled)
            report_repair(filter->input.name, &note);
        return true;
    }
    if (error_failed(&fault))
        return error_set(&filter->error, TOON_EINPUT, "%s", fault.reason);
    return has_empty || error_set(&filter->error, TOON_EINPUT, "the result is not a table");
}

static void write_tree(struct filter *filter, cJSON *tree, enum toon_json_layout layout,
                       const struct reply_settings *settings)
{
    if (tree && (!settings->required || meets_requirement(filter, tree, settings)))
        tree_write_json(tree, filter->output.sink, layout, &filter->error);
    cJSON_Delete(tree);
}

static void decode_toon(struct filter *filter, struct toon_source toon,
                        const struct toon_decode_options *options,
                        const struct reply_settings *settings)
{
    if (settings->required)
        write_tree(filter, tree_read_toon(toon, options, TREE_NUMBERS_AS_TEXT, &filter->error),
                   options->layout, settings);
    else
        toon_decode(toon, filter->output.sink, options, &filter->error);
}

void decode_reply(struct filter *filter, const struct toon_decode_options *options,
                  const struct reply_settings *settings)
{
    const struct reply_listener listener = { report_reply_finding, filter };
    const struct toon_source source = filter->input.source;
    struct toon_decode_options mended = *options;
    struct buffer toon = { 0 };
    mended.spec3 = false; /* the mended text has comments, and quotes a # that is data */
    if (settings->facts) {
        write_tree(filter, facts_read_reply(source, listener, &filter->error), options->layout,
                   settings);
    } else if (!settings->mend) {
        decode_toon(filter, source, options, settings);
    } else if (reply_mend(source, &mended.indent, listener, &toon, &filter->error)) {
        struct memory_source memory = { toon.bytes, toon.length, 0 };
        decode_toon(filter, source_from_memory(&memory), &mended, settings);
    }
    buffer_free(&toon);
}

static bool normalise_all(const cJSON *facts, struct toon_error *error)
{
    size_t number = 1;
    for (cJSON *fact = facts->child; fact; fact = fact->next, number++) {
        struct toon_error fault = { .status = TOON_OK };
        if (!fact_normalise(fact, &fault))
            return error_set(error, fault.status, "record %zu is not a fact: %s", number,
                             fault.reason);
    }
    return true;
}

void encode_facts(struct filter *filter, bool slurp, struct fact_table_options options)
{
    struct toon_error *const error = &filter->error;
    cJSON *const root =
        tree_read_json(filter->input.source, slurp, TREE_NUMBERS_AS_TEXT, filter->listener, error);
    const cJSON alone = { .type = cJSON_Array, .child = root };
    const cJSON *const inner = find_field(root, span_of("facts"), false);
    const cJSON *const facts = cJSON_IsArray(root) ? root : cJSON_IsArray(inner) ? inner : &alone;
    options.listener = filter->listener;
    if (root && normalise_all(facts, error))
        fact_table_write(facts, filter->output.sink, &options, error);
    cJSON_Delete(root);
}

struct validation {
    struct toon_listener listener;
    struct toon_error first;
};

static void refuse_finding(void *context, enum reply_finding kind, const struct toon_error *finding)
{
    struct validation *const validation = context;
    if (kind == REPLY_RECODED)
        return;
    struct toon_error error = with_prefix(finding, kind == REPLY_DROPPED ? "not a fact: " : "");
    error.status = TOON_EINPUT;
    if (!error_failed(&validation->first))
        validation->first = error;
    listener_notify(&validation->listener, &error);
}

void validate_facts(struct toon_source source, struct toon_listener listener,
                    struct toon_error *error)
{
    struct validation validation = { .listener = listener };
    cJSON_Delete(
        facts_read_reply(source, (struct reply_listener){ refuse_finding, &validation }, error));
    if (exit_status_of(error->status) == EXIT_REJECTED)
        listener_notify(&listener, error);
    else if (!error_failed(error))
        *error = validation.first;
}
