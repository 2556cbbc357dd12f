#include "pack/pack.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "pack/budget.h"
#include "pack/explain.h"

struct packing {
    const struct section *sections;
    size_t section_count;
    struct records records;
    size_t *ranks; /* by place: how many records are kept before this one */
    size_t fixed;  /* records that cannot be dropped */
    struct form_options form;
    struct toon_listener why;
    struct form_choice choice;
};

static int kind_of(const cJSON *worth)
{
    if (!worth || cJSON_IsNull(worth) || value_is_container(worth))
        return 0;
    return value_is_number(worth) ? 4 : value_is_string(worth) ? 3 : cJSON_IsTrue(worth) ? 2 : 1;
}

/* The record that is dropped last comes first. */
static int compare_records(const void *first, const void *second)
{
    const struct record *const a = first, *const b = second;
    int order = !b->list - !a->list;
    if (order == 0)
        order = kind_of(b->worth) - kind_of(a->worth);
    if (order == 0 && a->worth && b->worth && value_is_number(a->worth)) {
        const long double x = strtold(a->worth->valuestring, NULL);
        const long double y = strtold(b->worth->valuestring, NULL);
        order = (x < y) - (x > y);
    } else if (order == 0 && a->worth && b->worth && value_is_string(a->worth)) {
        order = strcmp(b->worth->valuestring, a->worth->valuestring);
    }
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static bool rank(struct packing *packing, struct toon_error *error)
{
    const size_t count = packing->records.count;
    struct record *const sorted = calloc(count + 1, sizeof *sorted);
    packing->ranks = calloc(count + 1, sizeof *packing->ranks);
    const bool ranked = sorted && packing->ranks;
    if (ranked && count > 0) {
        qsort(memcpy(sorted, packing->records.items, count * sizeof *sorted), count, sizeof *sorted,
              compare_records);
        for (size_t i = 0; i < count; i++) {
            packing->ranks[sorted[i].place] = i;
            packing->fixed += !sorted[i].list;
        }
    }
    free(sorted);
    return ranked || error_memory(error);
}

static bool is_kept(const struct packing *packing, const struct record *record, size_t kept)
{
    return !packing->ranks || !record->list || packing->ranks[record->place] < kept;
}

/* Links the best records into their lists, in their order in the input. */
static void keep(const struct packing *packing, size_t kept)
{
    for (size_t i = 0; packing->ranks && i < packing->records.count; i++) {
        const struct record *const record = &packing->records.items[i];
        if (!record->list)
            continue;
        if (i == 0 || record[-1].list != record->list)
            record->list->child = NULL;
        record->node->next = record->node->prev = NULL;
        if (is_kept(packing, record, kept))
            cJSON_AddItemToArray(record->list, record->node);
    }
}

/* A container of references: the kept records for the text format, else the sections. */
static cJSON *gather(const struct packing *packing, size_t kept, struct toon_error *error)
{
    const bool text = packing->form.forms == 1 << FORM_TEXT;
    cJSON *const root = text ? cJSON_CreateArray() : cJSON_CreateObject();
    if (!root)
        error_memory(error);
    for (size_t i = 0; root && text && i < packing->records.count; i++)
        if (is_kept(packing, &packing->records.items[i], kept))
            value_lend(root, NULL, packing->records.items[i].node, error);
    for (size_t i = 0; root && !text && i < packing->section_count; i++) {
        const struct section *const section = &packing->sections[i];
        if (cJSON_GetObjectItemCaseSensitive(root, section->name))
            error_set(error, TOON_EOPTION, "two inputs are named '%.*s': give each as NAME=FILE",
                      error_quotable(section->name, strlen(section->name)), section->name);
        else
            value_lend(root, section->name, section->data, error);
    }
    return root;
}

static bool render(void *context, size_t kept, struct buffer *text, struct toon_error *error)
{
    struct packing *const packing = context;
    const bool text_only = packing->form.forms == 1 << FORM_TEXT;
    keep(packing, kept);
    cJSON *const root =
        text_only || packing->sections[0].name ? gather(packing, kept, error) : NULL;
    const cJSON *const data = root ? root : packing->sections[0].data;
    if (!error_failed(error) && form_choose(data, &packing->form, text, &packing->choice, error) &&
        packing->why.notice && !text_only)
        explain_arrays(data, &packing->why, error);
    cJSON_Delete(root);
    keep(packing, SIZE_MAX);
    return !error_failed(error);
}

static struct form_options forms_for(const struct pack_options *options, size_t records)
{
    struct form_options form = options->form;
    form.keeps_order |= options->choices.fields.count > 0 || options->choices.rag;
    if (!options->choices.rag) {
        form.forms = form.forms ? form.forms : FORMS_AUTO;
        return form;
    }
    /* Prompts describe this table, so its header does not vary with the data. */
    if (form.forms == 0 || form.forms == FORMS_TOON)
        form.forms = form.forms == 0 && records == 1 ? 1 << FORM_TEXT : 1 << FORM_TOON;
    form.fence |= form.forms != 1 << FORM_TEXT;
    return form;
}

bool pack(struct section *sections, size_t count, const struct pack_options *options,
          struct packed *packed, struct toon_error *error)
{
    struct packing packing = { .sections = sections, .section_count = count };
    struct fit fit = { 0 };
    if (choose_records(sections, count, &options->choices, &packing.records, error)) {
        packing.form = forms_for(options, packing.records.count);
        const struct budget budget = { packing.form.counter, options->max_tokens,
                                       packing.records.count, render, &packing };
        fit.kept = packing.records.count;
        if (options->max_tokens && rank(&packing, error))
            budget_fit(&budget, &fit, error);
        fit.kept = fit.kept > packing.fixed ? fit.kept : packing.fixed;
        packing.why = options->why;
        if (!error_failed(error) && (!options->max_tokens || options->why.notice))
            render(&packing, fit.kept, &fit.text, error);
    }
    *packed = (struct packed){ fit.text, packing.choice, packing.records.count,
                               packing.records.count - fit.kept };
    records_free(&packing.records);
    free(packing.ranks);
    return !error_failed(error);
}
