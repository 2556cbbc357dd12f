#include "facts/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "facts/entries.h"
#include "facts/terms.h"

/* BM25's k1 and b, at their customary values. */
static const double SATURATION = 1.2, LENGTH_BIAS = 0.75;

struct term {
    size_t entries;      /* how many hold it */
    size_t last_posting; /* one more than an index, or 0 */
    double weight;
};

struct posting {
    uint32_t term, count;
};

struct hit {
    struct entry_place place;
    size_t words, postings_end;
    double score;
};

struct ranking {
    struct word_reader words;
    struct terms query;
    struct term *terms;
    size_t first_posting; /* of the entry that is being read */
    struct posting *postings;
    size_t posting_count, posting_capacity;
    struct hit *hits;
    size_t hit_count, hit_capacity;
    uint64_t entry_count, word_count;
};

static bool count_term(struct ranking *ranking, struct term *term, size_t first_posting)
{
    if (term->last_posting <= first_posting) {
        struct posting *const postings = array_grow(ranking->postings, &ranking->posting_capacity,
                                                    ranking->posting_count + 1, sizeof *postings);
        if (!postings)
            return false;
        ranking->postings = postings;
        postings[ranking->posting_count] = (struct posting){ (uint32_t)(term - ranking->terms), 0 };
        term->last_posting = ++ranking->posting_count;
        term->entries++;
    }
    ranking->postings[term->last_posting - 1].count++;
    return true;
}

static void count_word(void *context, const struct text_word *word)
{
    struct ranking *const ranking = context;
    const uint32_t term = terms_find(&ranking->query, word);
    ranking->word_count += word->kind == WORD_PLAIN || word->kind == WORD_CHARACTER;
    if (term != NO_TERM && !count_term(ranking, ranking->terms + term, ranking->first_posting))
        ranking->query.failed = true;
}

static bool read_query(struct ranking *ranking, const char *query)
{
    terms_read_query(&ranking->query, &ranking->words, span_of(query));
    ranking->words.take = count_word;
    ranking->words.context = ranking;
    ranking->terms = calloc(ranking->query.stems.count + 1, sizeof *ranking->terms);
    return ranking->terms && !ranking->query.failed;
}

static bool count_entry(void *context, const struct entry *entry)
{
    struct ranking *const ranking = context;
    const uint64_t words_before = ranking->word_count;
    ranking->first_posting = ranking->posting_count;
    for (size_t i = 0; i < ENTRY_ID; i++)
        if (entry->text[i].length > 0)
            words_read(&ranking->words,
                       (struct span){ entry->text[i].bytes, entry->text[i].length });
    ranking->entry_count++;
    if (ranking->query.failed || ranking->posting_count == ranking->first_posting)
        return !ranking->query.failed;
    struct hit *const hits =
        array_grow(ranking->hits, &ranking->hit_capacity, ranking->hit_count + 1, sizeof *hits);
    if (!hits)
        return false;
    ranking->hits = hits;
    hits[ranking->hit_count++] =
        (struct hit){ entry->place, (size_t)(ranking->word_count - words_before),
                      ranking->posting_count, 0 };
    return true;
}

/* Returns the score that counts as 1: that of an entry of average length with each word of the
 * query once, unless a real one does better. Hits that match too little are removed. */
static double score_hits(struct ranking *ranking, double min_match)
{
    const double entries = (double)ranking->entry_count, rounding = 1e-9;
    double query_weight = 0;
    for (size_t i = 0; i < ranking->query.stems.count; i++) {
        ranking->terms[i].weight = log((entries + 1) / ((double)ranking->terms[i].entries + 0.5));
        query_weight += ranking->terms[i].weight;
    }
    double full = query_weight;
    size_t kept = 0;
    size_t next = 0;
    for (size_t i = 0; i < ranking->hit_count; i++) {
        struct hit *const hit = ranking->hits + i;
        const double length = (double)hit->words * entries / (double)ranking->word_count;
        const double damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * length);
        double matched = 0;
        for (; next < hit->postings_end; next++) {
            const struct posting posting = ranking->postings[next];
            matched += ranking->terms[posting.term].weight;
            hit->score += ranking->terms[posting.term].weight * posting.count * (SATURATION + 1) /
                          (posting.count + damping);
        }
        full = fmax(full, hit->score);
        if (matched / query_weight + rounding >= min_match)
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
    struct ranking *const ranking = calloc(1, sizeof *ranking);
    if (!ranking) {
        error_memory(error);
        return NULL;
    }
    const struct entry_visitor visitor = { count_entry, ranking, search->listener };
    cJSON *results = NULL;
    if (!read_query(ranking, search->query))
        error_memory(error);
    else if (entries_scan(entries, &visitor, error))
        results = load_best(ranking, entries, search, error);
    terms_free(&ranking->query);
    free(ranking->terms);
    free(ranking->postings);
    free(ranking->hits);
    free(ranking);
    return results;
}
