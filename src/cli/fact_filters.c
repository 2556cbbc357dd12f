#include "cli/fact_filters.h"

#include "facts/reading.h"
#include "tree/tape_io.h"

static bool normalise_all(struct tape *tape, const struct node *facts)
{
    NODE_EACH (fact, facts) {
        struct toon_error fault = { .status = TOON_OK };
        if (!fact_normalise(tape, fact, &fault))
            return error_set(tape->error, fault.status, "record %td is not a fact: %s",
                             fact - facts->items + 1, fault.reason);
    }
    return true;
}

void encode_facts(struct filter *filter, bool slurp, struct fact_table_options options)
{
    struct tape tape;
    struct node root;
    tape_open(&tape, &filter->error);
    options.listener = filter->listener;
    if (tape_read_json(&tape, filter->input.source, slurp ? TAPE_SLURP : 0, filter->listener,
                       &root)) {
        const struct node alone = { .items = &root, .length = 1, .type = TOON_ARRAY };
        const struct node *const inner = node_member(&root, span_of(FACTS_KEY));
        const struct node *const facts = root.type == TOON_ARRAY      ? &root
                                         : node_is(inner, TOON_ARRAY) ? inner
                                                                      : &alone;
        if (normalise_all(&tape, facts))
            fact_table_write(facts, filter->output.sink, &options, tape.error);
    }
    tape_close(&tape);
}

void validate_facts(struct toon_source source, struct toon_listener listener,
                    struct toon_error *error)
{
    struct toon_error first = { .status = TOON_OK };
    struct reply_report report = { 0 };
    struct tape tape;
    struct node facts;
    tape_open(&tape, error);
    facts_read_reply(&tape, source, (struct reply_options){ .partial = true }, &facts, &report);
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
