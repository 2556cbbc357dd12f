#include "facts/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "facts/entries.h"
#include "facts/words.h"

/* BM25's k1 and b, at their customary values. */
static const double SATURATION = 1.2, LENGTH_BIAS = 0.75;

/* A word of the query, in an open-addressed table. */
struct term {
    uint64_t hash;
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
    struct words words;
    struct term *terms;
    size_t term_mask;
    struct posting *postings;
    size_t posting_count, posting_capacity;
    struct hit *hits;
    size_t hit_count, hit_capacity;
    uint64_t entry_count, word_count;
};

/* The term, or the empty slot where it belongs. */
static struct term *find_term(const struct ranking *ranking, uint64_t hash)
{
    size_t slot = (size_t)(hash >> 32) & ranking->term_mask;
    while (ranking->terms[slot].hash && ranking->terms[slot].hash != hash)
        slot = (slot + 1) & ranking->term_mask;
    return ranking->terms + slot;
}

/* The table is sparse so that most words of the store meet an empty slot at once. */
static bool read_query(struct ranking *ranking, const char *query)
{
    if (!words_add(&ranking->words, query, strlen(query)))
        return false;
    size_t slots = 1024;
    while (slots < 4 * ranking->words.count)
        slots *= 2;
    ranking->term_mask = slots - 1;
    ranking->terms = calloc(slots, sizeof *ranking->terms);
    for (size_t i = 0; ranking->terms && i < ranking->words.count; i++)
        find_term(ranking, ranking->words.hashes[i])->hash = ranking->words.hashes[i];
    return ranking->terms != NULL;
}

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

static bool count_entry(void *context, const struct entry *entry)
{
    struct ranking *const ranking = context;
    struct words *const words = &ranking->words;
    const size_t first_posting = ranking->posting_count;
    words->count = 0;
    for (size_t i = 0; i < ENTRY_TEXTS; i++)
        if (!words_add(words, entry->text[i].bytes, entry->text[i].length))
            return false;
    for (size_t i = 0; i < words->count; i++) {
        struct term *const term = find_term(ranking, words->hashes[i]);
        if (term->hash && !count_term(ranking, term, first_posting))
            return false;
    }
    ranking->entry_count++;
    ranking->word_count += words->count;
    if (ranking->posting_count == first_posting)
        return true;
    struct hit *const hits =
        array_grow(ranking->hits, &ranking->hit_capacity, ranking->hit_count + 1, sizeof *hits);
    if (!hits)
        return false;
    ranking->hits = hits;
    hits[ranking->hit_count++] =
        (struct hit){ entry->place, words->count, ranking->posting_count, 0 };
    return true;
}

/* Returns the score that counts as 1: that of an entry of average length with each word of the
 * query once, unless a real one does better. */
static double score_hits(struct ranking *ranking)
{
    const double entries = (double)ranking->entry_count;
    double full = 0;
    for (struct term *term = ranking->terms; term <= ranking->terms + ranking->term_mask; term++) {
        if (term->hash)
            term->weight = log((entries + 1) / ((double)term->entries + 0.5));
        full += term->weight;
    }
    size_t next = 0;
    for (size_t i = 0; i < ranking->hit_count; i++) {
        struct hit *const hit = ranking->hits + i;
        const double length = (double)hit->words * entries / (double)ranking->word_count;
        const double damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * length);
        for (; next < hit->postings_end; next++) {
            const struct posting posting = ranking->postings[next];
            hit->score += ranking->terms[posting.term].weight * posting.count * (SATURATION + 1) /
                          (posting.count + damping);
        }
        full = fmax(full, hit->score);
    }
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
    const double full = score_hits(ranking);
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
    words_free(&ranking->words);
    free(ranking->terms);
    free(ranking->postings);
    free(ranking->hits);
    free(ranking);
    return results;
}
