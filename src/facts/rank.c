#include "facts/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "facts/entries.h"
#include "search/query.h"

struct hit {
    struct entry_place place;
    size_t words, counts_end;
    double score;
};

struct ranking {
    struct query *query;
    struct buffer counts; /* each hit's `struct term_count`s */
    struct hit *hits;
    size_t hit_count, hit_capacity;
};

static bool count_entry(void *context, const struct entry *entry)
{
    struct ranking *const ranking = context;
    struct span fields[ENTRY_ID];
    for (size_t i = 0; i < ENTRY_ID; i++)
        fields[i] = (struct span){ entry->text[i].bytes, entry->text[i].length };
    struct text_counts counts;
    if (!query_count(ranking->query, fields, ENTRY_ID, &counts))
        return false;
    if (counts.term_count == 0)
        return true;
    struct hit *const hits =
        array_grow(ranking->hits, &ranking->hit_capacity, ranking->hit_count + 1, sizeof *hits);
    if (!hits)
        return false;
    ranking->hits = hits;
    const size_t size = counts.term_count * sizeof *counts.terms;
    hits[ranking->hit_count++] =
        (struct hit){ entry->place, counts.words,
                      (ranking->counts.length + size) / sizeof *counts.terms, 0 };
    return buffer_append(&ranking->counts, (const char *)counts.terms, size);
}

/* Returns the score that counts as 1: that of an entry of average length with each word of the
 * query once, unless a real one does better. Hits that match too little are removed. */
static double score_hits(struct ranking *ranking, double min_match)
{
    const double rounding = 1e-9;
    double total = 0;
    for (uint32_t term = 0; term < query_term_count(ranking->query); term++)
        total += query_weight(ranking->query, term);
    double full = total;
    const struct term_count *const all = (const void *)ranking->counts.bytes;
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < ranking->hit_count; i++) {
        struct hit *const hit = ranking->hits + i;
        const struct text_counts counts = { all + next, hit->counts_end - next, hit->words };
        hit->score = query_score(ranking->query, &counts);
        double matched = 0;
        for (size_t j = 0; min_match > 0 && j < counts.term_count; j++)
            matched += query_weight(ranking->query, counts.terms[j].term);
        next = hit->counts_end;
        full = fmax(full, hit->score);
        if (matched / total + rounding >= min_match)
            ranking->hits[kept++] = *hit;
    }
    ranking->hit_count = kept;
    return full;
}

/* Of two that score alike, the newer comes first. */
static int compare_hits(const void *first, const void *second)
{
    const struct hit *const a = first, *const b = second;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->place.start < b->place.start) - (a->place.start > b->place.start);
}

/* Puts the best `limit` hits first, in order. A common word matches most of the store, so only
 * hits that reach the best so far are gathered and sorted. */
static void sort_best(struct ranking *ranking, size_t limit)
{
    struct hit *const hits = ranking->hits;
    size_t gathered = 0;
    double lowest = 0;
    for (size_t i = 0; i < ranking->hit_count; i++) {
        if (hits[i].score >= lowest)
            hits[gathered++] = hits[i];
        if (gathered / 2 == limit || i + 1 == ranking->hit_count) {
            qsort(hits, gathered, sizeof *hits, compare_hits);
            gathered = gathered < limit ? gathered : limit;
            lowest = hits[gathered - 1].score;
        }
    }
    ranking->hit_count = gathered;
}

static cJSON *load_best(struct ranking *ranking, FILE *entries, const struct search *search,
                        struct toon_error *error)
{
    const double full = score_hits(ranking, search->min_match);
    sort_best(ranking, search->limit);
    cJSON *const results = cJSON_CreateArray();
    bool loaded = results != NULL;
    for (size_t i = 0; loaded && i < ranking->hit_count; i++) {
        const double score = fmax(round(ranking->hits[i].score / full * 1000), 1) / 1000;
        if (score < search->min_score)
            break;
        cJSON *const entry = entries_load(entries, ranking->hits[i].place, error);
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "score");
        loaded =
            cJSON_AddItemToArray(results, entry) && cJSON_AddNumberToObject(entry, "score", score);
    }
    if (loaded)
        return results;
    cJSON_Delete(results);
    error_memory(error);
    return NULL;
}

cJSON *rank_entries(FILE *entries, const struct search *search, struct toon_error *error)
{
    struct ranking ranking = { .query = query_new(span_of(search->query)) };
    const struct entry_visitor visitor = { count_entry, &ranking, search->listener };
    cJSON *results = NULL;
    if (!ranking.query)
        error_memory(error);
    else if (entries_scan(entries, &visitor, error))
        results = load_best(&ranking, entries, search, error);
    query_free(ranking.query);
    buffer_free(&ranking.counts);
    free(ranking.hits);
    return results;
}
