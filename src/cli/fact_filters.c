#include "cli/fact_filters.h"

#include "facts/fact.h"
#include "facts/reading.h"
#include "tree/tree.h"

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
    const cJSON *const inner = cJSON_GetObjectItemCaseSensitive(root, FACTS_KEY);
    const cJSON *const facts = cJSON_IsArray(root) ? root : cJSON_IsArray(inner) ? inner : &alone;
    options.listener = filter->listener;
    if (root && normalise_all(facts, error))
        fact_table_write(facts, filter->output.sink, &options, error);
    cJSON_Delete(root);
}

void validate_facts(struct toon_source source, struct toon_listener listener,
                    struct toon_error *error)
{
    struct toon_error first = { .status = TOON_OK };
    struct reply_report report = { 0 };
    struct tape tape;
    struct node facts;
    tape_open(&tape, error);
    facts_read_reply(&tape, source, (struct reply_options){ 0 }, &facts, &report);
    for (size_t i = 0; i < report.note_count; i++) {
        const struct reply_note *const note = report.notes + i;
        struct toon_error finding = note_as_finding(note);
        finding.status = TOON_EINPUT;
        if (strcmp(note->lost, "a row") == 0)
            snprintf(finding.reason, sizeof finding.reason, "not a fact: %.160s", note->message);
        if (note->kind != NOTE_RECODED) {
            first = error_failed(&first) ? first : finding;
            listener_notify(&listener, &finding);
        }
    }
    if (exit_status_of(error->status) == EXIT_REJECTED)
        listener_notify(&listener, error);
    else if (!error_failed(error))
        *error = first;
    report_free(&report);
    tape_close(&tape);
}
