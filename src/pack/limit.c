#include "pack/limit.h"

#include <inttypes.h>

#include "base/scan.h"
#include "pack/budget.h"
#include "pack/records/trim.h"

enum {
    QUICK_SIZE = 256 << 10, /* data up to this node_size is tried whole first */
    MOST_LISTS_NAMED = 6,
    FEW_RECORDS = 64, /* might cost less than the comment that says they are gone */
};

struct search {
    struct packing *packing;
    struct comment comment; /* as it was before any cut */
    struct form_choice *choice;
    struct node *text, whole_text;
};

/* What went from the lists at one path. */
struct loss {
    struct span name;
    size_t lost, whole;
};

static struct span list_name(const struct packing *packing, const struct record_list *list)
{
    const char *const section = packing->sections[list->section].name;
    const struct span path = span_is(list->path, ".") ? span_of("") : list->path;
    const struct span parts[] = { span_of(section ? section : ""),
                                  span_of(section && path.length > 0 ? "." : ""), path };
    const struct node name = tree_join(packing->tree, parts, COUNT_OF(parts));
    return node_text(&name);
}

/* Takes the lists of one path from *list on, and their lengths from *whole. */
static struct loss next_loss(const struct packing *packing, const struct record_list **list,
                             const struct node **whole)
{
    const struct record_list *const first = *list;
    struct loss loss = { list_name(packing, first), 0, 0 };
    for (; *list && (*list)->section == first->section && span_equal((*list)->path, first->path);
         *list = (*list)->next, ++*whole) {
        if ((*list)->single || (*list)->unsuited)
            continue;
        loss.whole += (*whole)->length;
        loss.lost += (*whole)->length - (*list)->node->length;
    }
    return loss;
}

/* Where there are several lists, an emptied one must not pass for one that had nothing. */
static void comment_on_losses(struct packing *packing, size_t kept)
{
    char lists[MOST_LISTS_NAMED * 128] = "";
    size_t named = 0, length = 0;
    const struct node *whole = packing->ranking.whole;
    for (const struct record_list *list = packing->records.first;
         list && named <= MOST_LISTS_NAMED && length < sizeof lists;) {
        const struct loss loss = next_loss(packing, &list, &whole);
        if (loss.lost == 0 || loss.whole == packing->ranking.count)
            continue;
        if (named++ == MOST_LISTS_NAMED)
            snprintf(lists + length, sizeof lists - length, ", and more");
        else
            length += (size_t)snprintf(lists + length, sizeof lists - length, "%s %zu from %.*s",
                                       named > 1 ? "," : ":", loss.lost, SPAN_QUOTED(loss.name));
    }
    comment_add(packing->tree, &packing->comment, "%zu of %zu records left out%s",
                packing->ranking.count - kept, packing->ranking.count, lists);
}

/* A report takes the place of these notes. */
static const struct toon_listener *loss_listener(const struct packing *packing)
{
    static const struct toon_listener none;
    return packing->options->report ? &none : &packing->options->notes;
}

static void note_losses(const struct packing *packing, size_t kept)
{
    const struct toon_listener *const notes = loss_listener(packing);
    const struct node *whole = packing->ranking.whole;
    listener_note(notes, "dropped %zu of %zu records to fit %" PRIu64 " tokens",
                  packing->ranking.count - kept, packing->ranking.count,
                  packing->options->max_tokens);
    for (const struct record_list *list = packing->records.first; list;) {
        const struct loss loss = next_loss(packing, &list, &whole);
        if (loss.lost > 0 && loss.name.length > 0)
            listener_note(notes, "'%.*s' lost %zu of %zu", SPAN_QUOTED(loss.name), loss.lost,
                          loss.whole);
    }
}

static bool keep_records(const struct search *search, size_t kept)
{
    struct packing *const packing = search->packing;
    kept = kept > packing->ranking.fixed ? kept : packing->ranking.fixed;
    packing->comment = search->comment;
    if (ranking_keep(&packing->ranking, kept) && kept < packing->ranking.count)
        comment_on_losses(packing, kept);
    return !tree_failed(packing->tree);
}

static bool keep_characters(const struct search *search, size_t characters)
{
    struct packing *const packing = search->packing;
    const struct span whole = node_text(&search->whole_text);
    *search->text = search->whole_text;
    trim_string(packing->tree, search->text, characters);
    if (keep_records(search, 1))
        comment_add(packing->tree, &packing->comment, "the rest of %zu characters left out",
                    scan_count_characters(whole.text, whole.length));
    return !tree_failed(packing->tree);
}

/* `count` is of records, or of the characters of a text once there is one. */
static bool measure(void *context, size_t count, uint64_t *tokens)
{
    struct search *const search = context;
    struct packing *const packing = search->packing;
    const struct tree_mark mark = tree_mark(packing->tree);
    struct form_choice choice;
    if (!(search->text ? keep_characters : keep_records)(search, count) ||
        !packing_choose_form(packing, &choice))
        return false;
    *tokens = choice.costs[choice.chosen.form].tokens;
    if (*tokens <= packing->options->max_tokens)
        *search->choice = choice;
    else
        tree_release(packing->tree, mark);
    return true;
}

/* Cuts the longest text of the best hit, which alone is too much. */
static bool shorten_hit(struct search *search)
{
    struct packing *const packing = search->packing;
    if (!keep_records(search, 1))
        return false;
    LIST_EACH (list, &packing->records)
        NODE_EACH (record, list->node)
            NODE_EACH (field, record)
                if (field->type == TOON_STRING && field->length > search->whole_text.length)
                    search->whole_text = *(search->text = field);
    const size_t length = scan_count_characters(search->whole_text.text, search->whole_text.length);
    const uint64_t max_tokens = packing->options->max_tokens;
    const struct budget budget = { max_tokens, length - 1,
                                   max_tokens < length ? (size_t)max_tokens : length - 1, measure,
                                   search };
    size_t characters;
    uint64_t tokens;
    if (length < 2 || !budget_fit(&budget, &characters, &(struct toon_error){ .status = TOON_OK }))
        return false;
    listener_note(loss_listener(packing), "cut the one hit's text after %zu of %zu characters",
                  characters, length);
    return !tree_failed(packing->tree) && measure(search, characters, &tokens);
}

bool limit_tokens(struct packing *packing, size_t *kept, struct form_choice *choice)
{
    struct tree *const tree = packing->tree;
    const struct ranking *const ranking = &packing->ranking;
    struct search search = { packing, packing->comment, choice,
                             .whole_text = node_of(TOON_STRING) };
    uint64_t size = 0, tokens;
    for (size_t i = 0; i < packing->count; i++)
        size += node_size(&packing->sections[i].data, QUICK_SIZE);
    const bool whole = size <= QUICK_SIZE || ranking->count <= ranking->fixed;
    const struct budget budget = { packing->options->max_tokens, ranking->count,
                                   whole ? ranking->count : 1, measure, &search };
    struct toon_error too_small = { .status = TOON_OK };
    packing->form.counts_chosen = true;
    if (!ranking_settle(&packing->ranking))
        return false;
    if (budget_fit(&budget, kept, &too_small) && !tree_failed(tree)) {
        if (!whole && *kept < ranking->count && ranking->count - *kept <= FEW_RECORDS &&
            measure(&search, ranking->count, &tokens) && tokens <= budget.max_tokens)
            *kept = ranking->count;
        *kept = *kept > ranking->fixed ? *kept : ranking->fixed;
        keep_records(&search, *kept);
    } else if (!tree_failed(tree) && packing->options->rag && shorten_hit(&search)) {
        *kept = 1;
    } else if (!tree_failed(tree)) {
        *tree->error = too_small;
        error_hint(tree->error, "toon-fit also shortens what is inside records, and always fits");
    }
    if (!tree_failed(tree) && *kept < ranking->count)
        note_losses(packing, *kept);
    return !tree_failed(tree);
}

static struct node number_of(struct tree *tree, size_t value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%zu", value);
    return tree_number(tree, span_of(digits));
}

static struct node kept_indexes(const struct packing *packing, size_t kept)
{
    const struct ranking *const ranking = &packing->ranking;
    const struct node *whole = ranking->whole;
    struct node indexes = node_of(TOON_ARRAY);
    size_t place = 0;
    LIST_EACH (list, &packing->records) {
        const uint32_t *const places = packing->sections[list->section].places;
        const uint32_t left = list_records(list).length;
        const uint32_t length = whole && !list->single && !list->unsuited ? whole->length : left;
        for (uint32_t i = 0; i < length; i++, place++)
            if (ranking->ranks ? ranking->ranks[place] < kept : i < left)
                tree_append(packing->tree, &indexes,
                            number_of(packing->tree, places ? places[i] : place));
        whole = whole ? whole + 1 : NULL;
    }
    return indexes;
}

struct node limit_report(const struct packing *packing, size_t kept)
{
    struct tree *const tree = packing->tree;
    struct node report = node_of(TOON_OBJECT), lines = node_of(TOON_ARRAY);
    for (struct span rest = packing->comment.text, line; comment_next(&rest, &line);)
        tree_append(tree, &lines, tree_string(tree, line));
    const struct node values[] = { number_of(tree, packing->ranking.count),
                                   kept_indexes(packing, kept), lines };
    static const char *const names[] = { "records", "kept", "comments" };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        tree_append(tree, &report, node_named(tree_name(tree, span_of(names[i])), values[i]));
    return report;
}
