#include "facts/rank.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "facts/entries.h"
#include "facts/identity.h"
#include "facts/topic.h"

/* Every entry has one, since any may turn out to correct one that matches. */
struct hit {
    uint64_t start;
    uint64_t title; /* a hash */
    double score;
    uint32_t size, words, term_count;
    uint32_t time; /* seconds since 1970 */
};

struct ranking {
    struct query *query;
    struct buffer counts; /* each hit's `struct term_count`s */
    struct hit *hits;
    size_t hit_count, hit_capacity;
    struct buffer title;
    uint64_t seed;
};

static int64_t two_digits(const char *text)
{
    return (text[0] - '0') * 10 + text[1] - '0';
}

/* Of ISO 8601, as in 2026-03-01T10:00:00+01:00; or 0. */
static uint32_t time_of(struct span date)
{
    enum { DAY = 86400, DAYS_BEFORE_1970 = 719469 };
    const char *const text = date.text;
    if (date.length < strlen("2026-03-01") || !is_digit(text[0]) || text[4] != '-')
        return 0;
    const int64_t month = two_digits(text + 5);
    const int64_t year = two_digits(text) * 100 + two_digits(text + 2) - (month < 3);
    int64_t time = DAY * (365 * year + year / 4 - year / 100 + year / 400 - DAYS_BEFORE_1970 +
                          (153 * ((month + 9) % 12) + 2) / 5 + two_digits(text + 8));
    if (date.length >= strlen("2026-03-01T10:00:00")) {
        const char *const zone = text + 19 + strspn(text + 19, ".0123456789");
        time += two_digits(text + 11) * 3600 + two_digits(text + 14) * 60 + two_digits(text + 17);
        if (byte_is_among(*zone, "+-") && (size_t)(span_end(date) - zone) >= strlen("+0100"))
            time -= (*zone == '+' ? 60 : -60) *
                    (two_digits(zone + 1) * 60 + two_digits(span_end(date) - 2));
    }
    return time > 0 && time <= UINT32_MAX ? (uint32_t)time : 0;
}

static bool count_entry(void *context, const struct entry *entry)
{
    struct ranking *const ranking = context;
    struct span fields[ENTRY_ID];
    for (enum entry_text i = 0; i < ENTRY_ID; i++)
        fields[i] = entry_text(entry, i);
    struct hit *const hits =
        array_grow(ranking->hits, &ranking->hit_capacity, ranking->hit_count + 1, sizeof *hits);
    ranking->hits = hits ? hits : ranking->hits;
    ranking->title.length = 0;
    struct text_counts counts;
    if (!hits || entry->place.end - entry->place.start > UINT32_MAX ||
        !query_count(ranking->query, fields, ENTRY_ID, &counts) ||
        !identity_append(&ranking->title, fields[ENTRY_TITLE]))
        return false;
    const uint32_t time = time_of(entry_text(entry, ENTRY_DATE));
    struct hit *const hit = hits + ranking->hit_count++;
    *hit = (struct hit){
        .start = entry->place.start,
        .title = fields[ENTRY_TITLE].length > 0
                     ? hash_text(ranking->seed, ranking->title.bytes, ranking->title.length)
                     : entry->place.start,
        .size = (uint32_t)(entry->place.end - entry->place.start),
        .words = (uint32_t)counts.words,
        .term_count = (uint32_t)counts.term_count,
        .time = time || hit == hits ? time : hit[-1].time,
    };
    return buffer_append(&ranking->counts, (const char *)counts.terms,
                         counts.term_count * sizeof *counts.terms);
}

/* Returns the score that counts as 1: that of an entry of average length with each word of the
 * query once, unless a real one does better. Hits that match too little score 0. */
static double score_hits(struct ranking *ranking, double min_match)
{
    const double rounding = 1e-9;
    double total = 0;
    for (uint32_t term = 0; term < query_term_count(ranking->query); term++)
        total += query_weight(ranking->query, term);
    double full = total;
    const struct term_count *terms = (const void *)ranking->counts.bytes;
    for (size_t i = 0; i < ranking->hit_count; terms += ranking->hits[i++].term_count) {
        struct hit *const hit = ranking->hits + i;
        const struct text_counts counts = { terms, hit->term_count, hit->words };
        const double score = query_score(ranking->query, &counts);
        double matched = 0;
        for (size_t j = 0; min_match > 0 && j < counts.term_count; j++)
            matched += query_weight(ranking->query, terms[j].term);
        full = fmax(full, score);
        hit->score = score > 0 && matched / total + rounding >= min_match ? score : 0;
    }
    return full;
}

static bool keep_on_topic(struct ranking *ranking)
{
    struct topic topic;
    if (!topic_open(&topic, ranking->query, ranking->hit_count))
        return false;
    /* The first round only finds the best, by which the others are judged. */
    for (int round = 0; round < 2; round++) {
        const struct term_count *terms = (const void *)ranking->counts.bytes;
        for (size_t i = 0; i < ranking->hit_count; terms += ranking->hits[i++].term_count)
            if (!topic_includes(&topic, terms, ranking->hits[i].term_count))
                ranking->hits[i].score = 0;
    }
    topic_close(&topic);
    return true;
}

static int compare_ages(const struct hit *a, const struct hit *b)
{
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return (a->start < b->start) - (a->start > b->start);
}

/* Of two that score alike, the newer comes first. */
static int compare_scores(const void *first, const void *second)
{
    const struct hit *const a = first, *const b = second;
    return a->score != b->score ? (a->score > b->score ? -1 : 1) : compare_ages(a, b);
}

static int compare_titles(const void *first, const void *second)
{
    const struct hit *const a = first, *const b = second;
    return (a->title > b->title) - (a->title < b->title);
}

static int compare_titles_then_oldest(const void *first, const void *second)
{
    const int order = compare_titles(first, second);
    return order ? order : compare_ages(second, first);
}

static void swap(struct hit *a, struct hit *b)
{
    const struct hit first = *a;
    *a = *b;
    *b = first;
}

/* Moves the best `limit` hits to the front, in order, and returns how many there are. A common
 * word matches most of the store, so only hits that reach the best so far are sorted. */
static size_t sort_best(struct hit *hits, size_t count, size_t limit)
{
    size_t gathered = 0;
    double lowest = 0;
    for (size_t i = 0; i < count; i++) {
        if (hits[i].score > 0 && hits[i].score >= lowest)
            swap(hits + gathered++, hits + i);
        if (gathered / 2 == limit || (gathered > 0 && i + 1 == count)) {
            qsort(hits, gathered, sizeof *hits, compare_scores);
            gathered = gathered < limit ? gathered : limit;
            lowest = hits[gathered - 1].score;
        }
    }
    return gathered;
}

/* Moves the hits that share a title with one of the first `best` behind those, and raises each to
 * the score of the best that is older. Returns how many that makes. */
static size_t raise_corrections(struct hit *hits, size_t count, size_t best)
{
    size_t gathered = best;
    qsort(hits, best, sizeof *hits, compare_titles);
    for (size_t i = best; i < count; i++)
        if (bsearch(hits + i, hits, best, sizeof *hits, compare_titles))
            swap(hits + gathered++, hits + i);
    qsort(hits, gathered, sizeof *hits, compare_titles_then_oldest);
    for (size_t i = 1; i < gathered; i++)
        if (hits[i].title == hits[i - 1].title)
            hits[i].score = fmax(hits[i].score, hits[i - 1].score);
    return gathered;
}

static bool load_result(struct tree *tree, FILE *entries, const struct hit *hit, double score,
                        struct node *results)
{
    struct node entry, result;
    if (!entries_load(tree, entries, (struct entry_place){ hit->start, hit->start + hit->size },
                      &entry) ||
        !tree_container(tree, TOON_OBJECT, (size_t)entry.length + 1, &result))
        return false;
    char digits[16];
    snprintf(digits, sizeof digits, "%g", score);
    const struct node number =
        node_named(tree_name(tree, span_of("score")), tree_number(tree, span_of(digits)));
    NODE_EACH (member, &entry)
        if (member->name != number.name)
            node_add(&result, *member);
    node_add(&result, number);
    return tree_append(tree, results, result);
}

static void load_best(struct tree *tree, struct ranking *ranking, FILE *entries,
                      const struct search *search, struct node *results)
{
    struct hit *const hits = ranking->hits;
    const double full = score_hits(ranking, search->min_match);
    if (search->is_prompt && !keep_on_topic(ranking))
        error_memory(tree->error);
    size_t count = sort_best(hits, ranking->hit_count, search->limit);
    if (count > 0)
        count = sort_best(hits, raise_corrections(hits, ranking->hit_count, count), search->limit);
    for (size_t i = 0; i < count && !tree_failed(tree); i++) {
        const double score = fmax(round(hits[i].score / full * 1000), 1) / 1000;
        if (score < search->min_score || !load_result(tree, entries, hits + i, score, results))
            break;
    }
}

bool rank_entries(struct tree *tree, FILE *entries, const struct search *search,
                  struct node *results)
{
    struct ranking ranking = { .query = query_new(search->query), .seed = hash_seed() };
    const struct entry_visitor visitor = { count_entry, &ranking, search->listener };
    *results = node_of(TOON_ARRAY);
    if (!ranking.query)
        error_memory(tree->error);
    else if (entries_scan(entries, &visitor, tree->error))
        load_best(tree, &ranking, entries, search, results);
    query_free(ranking.query);
    buffer_free(&ranking.counts);
    buffer_free(&ranking.title);
    free(ranking.hits);
    return !tree_failed(tree);
}
