#include "pack/pack.h"

#include "pack/limit.h"
#include "pack/records/rag.h"
#include "pack/records/trim.h"

/* The fields by which an object and the rows in it are told apart. */
static struct fields_named telling_fields(const struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    struct field *const cut_fields =
        tree_allocate(packing->tree, options->cut_count, sizeof *cut_fields);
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
            records_add(packing->tree, records, data, NULL);
        else if (options->path)
            found |= records_at(packing->tree, records, data, options->path, &missing);
        else
            records_find(packing->tree, records, data, wanted, &options->notes);
        for (struct record_list *list = before ? before->next : records->first; list;
             list = list->next) {
            list->section = i;
            list->unsuited &= options->fields.count > 0;
        }
    }
    if (!found && !tree_failed(packing->tree))
        *packing->tree->error = missing;
    return !tree_failed(packing->tree);
}

static struct fields_named fields_of(const struct packing *packing, const struct record_list *list)
{
    return packing->options->rag ? packing->sections[list->section].fields
                                 : packing->options->fields;
}

struct ranker {
    struct ranking *ranking;
    size_t place;
    bool nearer, has_key;
};

static void add_sort_key(void *context, const struct path_end *end)
{
    struct ranker *const ranker = context;
    if (end->outcome != PATH_FOUND)
        return;
    ranking_add_key(ranker->ranking, ranker->place, end->value, ranker->nearer);
    ranker->has_key |= end->value->type != TOON_NULL;
}

/* `by` is a field of the output if one has that name, else a path in the input. With the preset, a
 * distance stands in for a score. */
static void find_sort_keys(struct packing *packing, const char *by)
{
    const bool by_distance = packing->options->rag && strcmp(by, "distance") == 0;
    const bool by_score = packing->options->rag && strcmp(by, "score") == 0;
    struct ranker ranker = { .ranking = &packing->ranking };
    const struct path_visitor visitor = { add_sort_key, &ranker };
    LIST_EACH (list, &packing->records) {
        const struct fields_named fields = fields_of(packing, list);
        const struct node records = list_records(list);
        const char *path = by, *distance = "distance";
        for (size_t i = 0; i < fields.count; i++) {
            path = strcmp(fields.items[i].name, by) == 0 ? fields.items[i].path : path;
            distance =
                strcmp(fields.items[i].name, "distance") == 0 ? fields.items[i].path : distance;
        }
        NODE_EACH (record, &records) {
            ranker.nearer = by_distance;
            ranker.has_key = false;
            path_walk(record, path, visitor);
            ranker.nearer = true;
            if (by_score && !ranker.has_key)
                path_walk(record, distance, visitor);
            ranker.place++;
        }
    }
}

static bool choose_fields(struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    struct toon_error *const error = packing->tree->error;
    for (size_t i = 0; i < options->fields.count; i++)
        if (!records_require(&packing->records, options->fields.items[i].path, error))
            return false;
    if (options->rag && options->fields.count == 0 &&
        !records_require(&packing->records, "content", error))
        return false;
    ranking_open(&packing->ranking, packing->tree, &packing->records);
    if (options->by || (options->rag && options->max_tokens > 0))
        find_sort_keys(packing, options->by ? options->by : "score");
    if (options->by && !packing->ranking.order &&
        !records_require(&packing->records, options->by, error))
        return false;
    LIST_EACH (list, &packing->records) {
        if (fields_of(packing, list).count > 0)
            edit_project(packing->tree, list, fields_of(packing, list), options->rag);
        if (options->rag && !tree_failed(packing->tree))
            rag_check(packing->tree, packing->sections + list->section, &options->notes);
    }
    for (size_t i = 0; i < options->cut_count && !tree_failed(packing->tree); i++)
        if (!cut_is_pattern(options->cuts + i))
            records_require(&packing->records, options->cuts[i].field, error);
    return !tree_failed(packing->tree);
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
                edit_cut(packing->tree, &packing->records, *cut);
        }
    return every ? every->characters : WHOLE_TEXT;
}

static void shorten(const struct packing *packing)
{
    const struct pack_options *const options = packing->options;
    const uint64_t characters = options->cut_count > 0 ? cut_named_strings(packing) : 0;
    LIST_EACH (list, &packing->records)
        if (options->path && characters > 0)
            edit_cut_rest(packing->tree, list->node, characters);
    for (struct section *section = packing->sections; section < packing->sections + packing->count;
         section++) {
        if (!options->path && characters > 0)
            edit_cut_rest(packing->tree, &section->data, characters);
        if (options->rounds)
            trim_numbers(packing->tree, &section->data, options->decimals);
        else if (options->rag)
            rag_round(packing->tree, &section->data);
    }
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
        edit_drop(&dropping, options->drops, &options->notes);
    if (tree_failed(packing->tree) ||
        !find_records(packing, telling_fields(packing), &packing->records) ||
        !choose_fields(packing))
        return false;
    shorten(packing);
    if (!drops_first)
        edit_drop(&packing->records, options->drops, &options->notes);
    if (options->drops_empty)
        drop_empty_fields(packing);
    return !tree_failed(packing->tree);
}

static struct form_options forms_for(const struct pack_options *options)
{
    struct form_options form = options->form;
    form.keeps_columns = options->fields.count > 0 || options->rag;
    form.normalises = form.forms == FORMS_TOON;
    if (!options->rag) {
        form.forms = form.forms ? form.forms : FORMS_AUTO;
        return form;
    }
    /* Prompts describe this table, so its header does not vary with the data. */
    if (form.forms == 0 || form.forms == FORMS_TOON)
        form.forms = 1 << FORM_TOON;
    form.fence |= form.forms != 1 << FORM_TEXT;
    return form;
}

bool pack(struct tree *tree, struct section *sections, size_t count,
          const struct pack_options *options, struct form_choice *choice)
{
    struct packing packing = { tree, options, sections, count, .form = forms_for(options) };
    if (options->rag && (packing.sections = tree_allocate(tree, count, 2 * sizeof *sections)))
        packing.count =
            rag_tables(tree, sections, count, options, packing.sections, &packing.comment);
    if (tree_failed(tree) || !edit(&packing))
        return false;
    for (struct span rest = packing.comment.text, line; comment_next(&rest, &line);)
        listener_note(&options->notes, "%.*s", (int)line.length, line.text);
    size_t kept = packing.ranking.count;
    if (options->max_tokens > 0 && !limit_tokens(&packing, &kept, choice))
        return false;
    if (options->report)
        *options->report = limit_report(&packing, kept);
    if (options->max_tokens > 0 && !options->why.notice)
        return !tree_failed(tree);
    packing.form.counts_losers = options->why.notice != NULL;
    packing.form.measured = options->why.notice ? 1 << FORM_JSON : 0;
    return packing_choose_form(&packing, choice);
}
