#include "pack/records/ranking.h"

#include <stdlib.h>

#include "base/number.h"

enum rank_kind { RANK_NONE, RANK_FALSE, RANK_TRUE, RANK_TEXT, RANK_NUMBER, NEVER_DROPPED };

struct ranked {
    double number;
    struct span text;
    uint32_t place;
    uint8_t kind;
    bool nearer;
};

void ranking_open(struct ranking *ranking, struct tree *tree, const struct records *records)
{
    *ranking = (struct ranking){ .tree = tree, .records = records };
    LIST_EACH (list, records) {
        ranking->count += list_records(list).length;
        ranking->fixed += list->single && !list->unsuited;
    }
}

/* The record that is dropped last comes first. */
static int compare_records(const void *first, const void *second)
{
    const struct ranked *const a = first, *const b = second;
    int order = b->kind - a->kind;
    if (order == 0 && a->kind == RANK_NUMBER)
        order = (a->number < b->number) - (a->number > b->number);
    /* Numbers that a double cannot tell apart still differ in their digits. */
    if (order == 0 && a->kind == RANK_NUMBER && !span_equal(a->text, b->text))
        order = a->nearer ? number_compare(a->text, b->text) : number_compare(b->text, a->text);
    if (order == 0 && a->kind == RANK_TEXT)
        order = span_compare(b->text, a->text);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

void ranking_add_key(struct ranking *ranking, size_t place, const struct node *key, bool nearer)
{
    static const uint8_t kinds[TOON_ARRAY + 1] = { [TOON_FALSE] = RANK_FALSE,
                                                   [TOON_TRUE] = RANK_TRUE,
                                                   [TOON_STRING] = RANK_TEXT,
                                                   [TOON_NUMBER] = RANK_NUMBER };
    if (!ranking->order &&
        !(ranking->order = tree_allocate(ranking->tree, ranking->count, sizeof *ranking->order)))
        return;
    struct ranked ranked = { .text = node_is_container(key) ? span_of("") : node_text(key),
                             .kind = kinds[key->type],
                             .nearer = nearer };
    if (key->type == TOON_NUMBER)
        ranked.number = (double)number_value(node_text(key)) * (nearer ? -1 : 1);
    if (compare_records(&ranked, ranking->order + place) < 0)
        ranking->order[place] = ranked;
}

bool ranking_settle(struct ranking *ranking)
{
    size_t lists = 0, place = 0;
    LIST_EACH (list, ranking->records)
        lists++;
    if (!(ranking->whole = tree_allocate(ranking->tree, lists, sizeof *ranking->whole)))
        return false;
    lists = 0;
    LIST_EACH (list, ranking->records) {
        ranking->whole[lists++] = *list->node;
        if (ranking->order && list->single && !list->unsuited)
            ranking->order[place].kind = NEVER_DROPPED;
        place += list_records(list).length;
    }
    if (!ranking->order)
        return true;
    if (!(ranking->ranks = tree_allocate(ranking->tree, ranking->count, sizeof *ranking->ranks)))
        return false;
    for (size_t i = 0; i < ranking->count; i++)
        ranking->order[i].place = (uint32_t)i;
    qsort(ranking->order, ranking->count, sizeof *ranking->order, compare_records);
    for (size_t i = 0; i < ranking->count; i++)
        ranking->ranks[ranking->order[i].place] = (uint32_t)i;
    return true;
}

bool ranking_keep(const struct ranking *ranking, size_t kept)
{
    const struct node *whole = ranking->whole;
    size_t place = 0, left = kept > ranking->fixed ? kept - ranking->fixed : 0;
    for (const struct record_list *list = ranking->records->first; list;
         list = list->next, whole++) {
        place += list->single && !list->unsuited;
        if (list->single || list->unsuited)
            continue;
        struct node some = *whole;
        some.length = whole->length < left ? whole->length : (uint32_t)left;
        if (ranking->ranks && !tree_container(ranking->tree, whole->type, some.length, &some))
            return false;
        for (uint32_t i = 0; ranking->ranks && i < whole->length; i++)
            if (ranking->ranks[place++] < kept)
                node_add(&some, whole->items[i]);
        left -= some.length;
        *list->node = node_named(whole->name, some);
    }
    return true;
}
