#include "cli/fact_filters.h"

#include "facts/reading.h"
#include "tree/io.h"

static bool normalise_all(struct tree *tree, const struct node *facts)
{
    NODE_EACH (fact, facts) {
        struct toon_error fault = { .status = TOON_OK };
        if (!fact_normalise(tree, fact, &fault))
            return error_set(tree->error, fault.status, "record %td is not a fact: %s",
                             fact - facts->items + 1, fault.reason);
    }
    return true;
}

void encode_facts(struct filter *filter, bool slurp, struct fact_table_options options)
{
    struct tree tree;
    struct node root;
    tree_open(&tree, &filter->error);
    options.listener = filter->listener;
    if (tree_read_json(&tree, filter->input.source, slurp ? TREE_SLURP : 0, filter->listener,
                       &root)) {
        const struct node alone = { .items = &root, .length = 1, .type = TOON_ARRAY };
        const struct node *const inner = node_member(&root, span_of(FACTS_KEY));
        const struct node *const facts = root.type == TOON_ARRAY      ? &root
                                         : node_is(inner, TOON_ARRAY) ? inner
                                                                      : &alone;
        if (normalise_all(&tree, facts))
            fact_table_write(facts, filter->output.sink, &options, tree.error);
    }
    tree_close(&tree);
}

void validate_facts(struct toon_source source, struct toon_listener listener,
                    struct toon_error *error)
{
    struct toon_error first = { .status = TOON_OK };
    struct reply_report report = { 0 };
    struct tree tree;
    struct node facts;
    tree_open(&tree, error);
    facts_read_reply(&tree, source, (struct reply_options){ .partial = true }, &facts, &report);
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
    tree_close(&tree);
}
