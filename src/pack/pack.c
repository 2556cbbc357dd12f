#include "pack/pack.h"

#include <inttypes.h>

#include "pack/budget.h"
#include "pack/explain.h"
#include "pack/preset.h"
#include "pack/ranking.h"
#include "pack/trim.h"

/* Data up to this node_size is tried whole first. Larger data is tried from one record up. */
enum { QUICK_SIZE = 256 << 10 };

struct packing {
    struct tape *tape;
    const struct pack_options *options;
    struct section *sections;
    size_t count;
    struct records records;
    struct ranking ranking;
    struct form_options form;
    struct form_choice *choice;
};

/* The fields by which an object and the rows in it are told apart. */
static struct fields_named telling_fields(const struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    struct field *const cut_fields =
        tape_allocate(packing->tape, options->cut_count, sizeof *cut_fields);
    struct fields_named named = { cut_fields, 0, false };
    for (size_t i = 0; cut_fields && i < options->cut_count; i++)
        if (!cut_is_pattern(options->cuts + i))
            cut_fields[named.count++].path = options->cuts[i].field;
    return options->fields.count > 0 ? options->fields : named;
}

static bool find_records(const struct packing *packing, struct fields_named wanted,
                         struct records *records)
{
    const struct pack_options *const options = packing->options;
    struct toon_error missing = { .status = TOON_OK };
    bool found = !options->path || options->rag;
    for (size_t i = 0; i < packing->count; i++) {
        struct node *const data = &packing->sections[i].data;
        const struct record_list *const before = records->last;
        if (options->rag)
            records_add(packing->tape, records, data, NULL);
        else if (options->path)
            found |= records_at(packing->tape, records, data, options->path, &missing);
        else
            records_find(packing->tape, records, data, wanted, &options->notes);
        for (struct record_list *list = before ? before->next : records->first; list;
             list = list->next) {
            list->section = i;
            list->unsuited &= options->fields.count > 0;
        }
    }
    if (!found && !tape_failed(packing->tape))
        *packing->tape->error = missing;
    return !tape_failed(packing->tape);
}

static struct fields_named fields_of(const struct packing *packing, const struct record_list *list)
{
    return packing->options->rag ? packing->sections[list->section].fields
                                 : packing->options->fields;
}

/* `by` is a field of the output if one has that name, else a path in the input. With the preset, a
 * distance stands in for a score. */
static bool note_worth(struct packing *packing, const char *by)
{
    const bool by_distance = packing->options->rag && strcmp(by, "distance") == 0;
    const bool by_closeness = by_distance || (packing->options->rag && strcmp(by, "score") == 0);
    size_t place = 0;
    LIST_EACH (list, &packing->records) {
        const struct fields_named fields = fields_of(packing, list);
        const struct node records = list_records(list);
        const char *path = by;
        for (size_t i = 0; i < fields.count; i++)
            path = strcmp(fields.items[i].name, by) == 0 ? fields.items[i].path : path;
        NODE_EACH (record, &records) {
            const struct node *const own = path_get(record, path);
            const struct node *const worth =
                own || !by_closeness ? own : path_get(record, "distance");
            if (worth)
                ranking_set_worth(&packing->ranking, place, worth, by_distance || !own);
            place++;
        }
    }
    return packing->ranking.order || records_require(&packing->records, by, packing->tape->error);
}

static bool choose_fields(struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    struct toon_error *const error = packing->tape->error;
    for (size_t i = 0; i < options->fields.count; i++)
        if (!records_require(&packing->records, options->fields.items[i].path, error))
            return false;
    if (options->rag && options->fields.count == 0 &&
        !records_require(&packing->records, "content", error))
        return false;
    ranking_open(&packing->ranking, packing->tape, &packing->records);
    if (options->by && !note_worth(packing, options->by))
        return false;
    LIST_EACH (list, &packing->records) {
        if (fields_of(packing, list).count > 0)
            edit_project(packing->tape, list, fields_of(packing, list), options->rag);
        if (options->rag && !tape_failed(packing->tape))
            preset_check(packing->tape, packing->sections + list->section, &options->notes);
    }
    for (size_t i = 0; i < options->cut_count && !tape_failed(packing->tape); i++)
        if (!cut_is_pattern(options->cuts + i))
            records_require(&packing->records, options->cuts[i].field, error);
    return !tape_failed(packing->tape);
}

static bool is_every_string(const struct cut *cut)
{
    return strcmp(cut->field, "*") == 0;
}

/* Where two cuts meet, the one that names the field wins over a pattern, and the later over the
 * earlier. Returns the length for all other strings. */
static uint64_t cut_named_strings(const struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    const struct cut *every = NULL;
    for (int patterns = 0; patterns < 2; patterns++)
        for (const struct cut *cut = options->cuts + options->cut_count; cut != options->cuts;) {
            if (is_every_string(--cut))
                every = every ? every : cut;
            else if (cut_is_pattern(cut) == patterns)
                edit_cut(packing->tape, &packing->records, *cut);
        }
    if (options->rag && !every)
        edit_cut(packing->tape, &packing->records, (struct cut){ "content", RAG_CHARACTERS });
    return every ? every->characters : WHOLE_TEXT;
}

static void shorten(const struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    const uint64_t characters =
        options->cut_count > 0 || options->rag ? cut_named_strings(packing) : 0;
    LIST_EACH (list, &packing->records)
        if (options->path && characters > 0)
            edit_cut_rest(packing->tape, list->node, characters);
    for (struct section *section = packing->sections; section < packing->sections + packing->count;
         section++) {
        if (!options->path && characters > 0)
            edit_cut_rest(packing->tape, &section->data, characters);
        if (options->rounds)
            trim_numbers(packing->tape, &section->data, options->decimals);
        else if (options->rag)
            preset_round(packing->tape, &section->data);
    }
}

static void drop_fields(const struct packing *packing, const struct records *records)
{
    const struct pack_options *const options = packing->options;
    size_t count = 0;
    LIST_EACH (list, records)
        count += list_records(list).length;
    for (size_t i = 0; i < options->drops.count; i++)
        if (edit_drop(records, options->drops.items[i].path) == 0 && count > 0)
            listener_note(&options->notes, "no record has a field '%.*s' to drop",
                          SPAN_QUOTED(span_of(options->drops.items[i].path)));
}

static void drop_empty_fields(struct packing *packing)
{
    struct record_list *next = packing->records.first;
    if (!packing->options->path && !packing->options->rag) {
        for (size_t i = 0; i < packing->count; i++) {
            next = next && next->node == &packing->sections[i].data ? next->next : next;
            edit_drop_empty(&packing->sections[i].data, &next);
        }
        return;
    }
    LIST_EACH (list, &packing->records) {
        const struct node all = list_records(list);
        NODE_EACH (record, &all)
            edit_drop_empty(record, &(struct record_list *){ NULL });
    }
}

/* With no --path or --fields to say what the records are, the dropped fields say so for themselves,
 * and go first: they should not decide which records a budget may drop. */
static bool edit(struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    const bool drops_first = !options->path && !options->rag && options->fields.count == 0;
    struct records dropping = { 0 };
    if (drops_first && options->drops.count > 0 && find_records(packing, options->drops, &dropping))
        drop_fields(packing, &dropping);
    if (tape_failed(packing->tape) ||
        !find_records(packing, telling_fields(packing), &packing->records) ||
        !choose_fields(packing))
        return false;
    shorten(packing);
    if (!drops_first)
        drop_fields(packing, &packing->records);
    if (options->drops_empty)
        drop_empty_fields(packing);
    return !tape_failed(packing->tape);
}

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

static bool choose_form(const struct packing *packing, struct form_choice *choice)
{
    struct node root;
    if (!gather(packing, &root) || !form_choose(packing->tape, &root, &packing->form, choice))
        return false;
    if (packing->form.counts_losers && packing->form.forms != 1 << FORM_TEXT)
        explain_arrays(packing->tape, &root, &packing->options->why);
    return !tape_failed(packing->tape);
}

static bool measure(void *context, size_t kept, uint64_t *tokens)
{
    const struct packing *const packing = context;
    const struct tape_mark mark = tape_mark(packing->tape);
    struct form_choice choice;
    if (!ranking_keep(&packing->ranking, kept) || !choose_form(packing, &choice))
        return false;
    *tokens = choice.costs[choice.chosen.form].tokens;
    if (*tokens <= packing->options->max_tokens)
        *packing->choice = choice;
    else
        tape_release(packing->tape, mark);
    return true;
}

static void report_losses(const struct packing *packing, size_t kept)
{
    const struct toon_listener *const notes = &packing->options->notes;
    const struct node *whole = packing->ranking.whole;
    listener_note(notes, "dropped %zu of %zu records to fit %" PRIu64 " tokens",
                  packing->ranking.count - kept, packing->ranking.count,
                  packing->options->max_tokens);
    for (const struct record_list *list = packing->records.first; list;
         list = list->next, whole++) {
        const char *const name = packing->sections[list->section].name;
        const struct span path = span_is(list->path, ".") ? span_of("") : list->path;
        if (!list->single && list->node->length < whole->length && (name || path.length > 0))
            listener_note(notes, "'%.*s%s%.*s' lost %" PRIu32 " of %" PRIu32,
                          SPAN_QUOTED(span_of(name ? name : "")),
                          name && path.length > 0 ? "." : "", SPAN_QUOTED(path),
                          whole->length - list->node->length, whole->length);
    }
}

static bool fit_budget(struct packing *packing)
{
    const struct ranking *const ranking = &packing->ranking;
    uint64_t size = 0;
    for (size_t i = 0; i < packing->count; i++)
        size += node_size(&packing->sections[i].data, QUICK_SIZE);
    const bool whole = size <= QUICK_SIZE || ranking->count <= ranking->fixed;
    const struct budget budget = { packing->options->max_tokens, ranking->count,
                                   whole ? ranking->count : 1, measure, packing };
    size_t kept;
    packing->form.counts_chosen = true;
    if (!ranking_settle(&packing->ranking))
        return false;
    if (!budget_fit(&budget, &kept, packing->tape->error))
        return error_hint(packing->tape->error,
                          "toon-fit also shortens what is inside records, and always fits");
    kept = kept > ranking->fixed ? kept : ranking->fixed;
    if (ranking_keep(ranking, kept) && kept < ranking->count)
        report_losses(packing, kept);
    return !tape_failed(packing->tape);
}

static struct form_options forms_for(const struct pack_options *options, size_t records)
{
    struct form_options form = options->form;
    form.keeps_order |= options->fields.count > 0 || options->rag;
    if (!options->rag) {
        form.forms = form.forms ? form.forms : FORMS_AUTO;
        return form;
    }
    /* Prompts describe this table, so its header does not vary with the data. */
    if (form.forms == 0 || form.forms == FORMS_TOON)
        form.forms = form.forms == 0 && records == 1 ? 1 << FORM_TEXT : 1 << FORM_TOON;
    form.fence |= form.forms != 1 << FORM_TEXT;
    return form;
}

bool pack(struct tape *tape, struct section *sections, size_t count,
          const struct pack_options *options, struct form_choice *choice)
{
    struct packing packing = { tape, options, sections, count, .choice = choice };
    if (options->rag && (packing.sections = tape_allocate(tape, count, 2 * sizeof *sections)))
        packing.count = preset_tables(tape, sections, count, options, packing.sections);
    if (tape_failed(tape) || !edit(&packing))
        return false;
    packing.form = forms_for(options, packing.ranking.count);
    if (options->max_tokens > 0 && !fit_budget(&packing))
        return false;
    if (options->max_tokens > 0 && !options->why.notice)
        return true;
    packing.form.counts_losers = options->why.notice != NULL;
    packing.form.measured = options->why.notice ? 1 << FORM_JSON : 0;
    return choose_form(&packing, choice);
}
