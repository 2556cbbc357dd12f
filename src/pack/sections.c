#include "pack/sections.h"

#include "pack/explain.h"

/* The kept records for the text format, else the sections. */
static bool gather(const struct packing *packing, struct node *root)
{
    struct tape *const tape = packing->tape;
    *root = packing->sections[0].data;
    if (packing->form.forms == 1 << FORM_TEXT) {
        *root = node_of(TOON_ARRAY);
        LIST_EACH (list, &packing->records) {
            const struct node records = list_records(list);
            NODE_EACH (record, &records)
                tape_append(tape, root, *record);
        }
    } else if (packing->sections[0].name) {
        *root = node_of(TOON_OBJECT);
        for (size_t i = 0; i < packing->count && !tape_failed(tape); i++) {
            const struct span name = span_of(packing->sections[i].name);
            if (node_member(root, name))
                return error_set(tape->error, TOON_EOPTION,
                                 "two inputs are named '%.*s': give each as NAME=FILE",
                                 SPAN_QUOTED(name));
            tape_append(tape, root, node_named(tape_name(tape, name), packing->sections[i].data));
        }
    }
    return !tape_failed(tape);
}

bool packing_choose_form(const struct packing *packing, struct form_choice *choice)
{
    struct form_options form = packing->form;
    struct node root;
    form.comment = packing->comment.text;
    if (form.comment.length > 0 && form.forms == FORMS_AUTO) /* JSON has no comments */
        form.forms = FORMS_PACKED;
    if (!gather(packing, &root) || !form_choose(packing->tape, &root, &form, choice))
        return false;
    if (form.counts_losers && form.forms != 1 << FORM_TEXT)
        explain_arrays(packing->tape, &root, &packing->options->why);
    return !tape_failed(packing->tape);
}
