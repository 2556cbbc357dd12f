#include "pack/sections.h"

#include "pack/explain.h"

/* The kept records for the text format, else the sections. */
static bool gather(const struct packing *packing, struct node *root)
{
    struct tree *const tree = packing->tree;
    *root = packing->sections[0].data;
    if (packing->form.forms == 1 << FORM_TEXT) {
        *root = node_of(TOON_ARRAY);
        LIST_EACH (list, &packing->records) {
            const struct node records = list_records(list);
            NODE_EACH (record, &records)
                tree_append(tree, root, *record);
        }
    } else if (packing->sections[0].name) {
        *root = node_of(TOON_OBJECT);
        for (size_t i = 0; i < packing->count && !tree_failed(tree); i++) {
            const struct span name = span_of(packing->sections[i].name);
            if (node_member(root, name))
                return error_set(tree->error, TOON_EOPTION,
                                 "two inputs are named '%.*s': give each as NAME=FILE",
                                 SPAN_QUOTED(name));
            tree_append(tree, root, node_named(tree_name(tree, name), packing->sections[i].data));
        }
    }
    return !tree_failed(tree);
}

bool packing_choose_form(const struct packing *packing, struct form_choice *choice)
{
    struct form_options form = packing->form;
    struct node root;
    form.comment = packing->comment.text;
    if (form.comment.length > 0 && form.forms == FORMS_AUTO) /* JSON has no comments */
        form.forms = FORMS_PACKED;
    if (!gather(packing, &root) || !form_choose(packing->tree, &root, &form, choice))
        return false;
    if (form.counts_losers && form.forms != 1 << FORM_TEXT)
        explain_arrays(packing->tree, &root, &packing->options->why);
    return !tree_failed(packing->tree);
}
