#include "search/query.h"

#include <math.h>
#include <stdlib.h>

#include "search/terms.h"

/* BM25's k1 and b, at their customary values. */
static const double SATURATION = 1.2, LENGTH_BIAS = 0.75;

struct term {
    uint64_t texts;      /* how many have it */
    uint64_t last_text;  /* the number of the last of them, from 1 */
    size_t index;        /* of its count in that text */
    uint64_t weighed_at; /* how many texts were counted when `weight` was found */
    double weight;
};

struct query {
    struct word_reader words;
    struct terms stems;
    struct term *terms;
    uint64_t text_count, word_count;
    struct term_count *found; /* in the last text */
    size_t found_count;
};

static void count_word(void *context, const struct text_word *word)
{
    struct query *const query = context;
    const uint32_t number = terms_find(&query->stems, word);
    query->word_count += word->kind == WORD_PLAIN || word->kind == WORD_CHARACTER;
    if (number == NO_TERM)
        return;
    struct term *const term = query->terms + number;
    if (term->last_text != query->text_count) {
        term->last_text = query->text_count;
        term->texts++;
        term->index = query->found_count++;
        query->found[term->index] = (struct term_count){ number, 0 };
    }
    query->found[term->index].count += query->found[term->index].count < UINT32_MAX;
}

struct query *query_new(struct span text)
{
    struct query *const query = calloc(1, sizeof *query);
    if (!query)
        return NULL;
    terms_read_query(&query->stems, &query->words, text);
    query->words.take = count_word;
    query->words.context = query;
    query->terms = calloc(query_term_count(query) + 1, sizeof *query->terms);
    query->found = calloc(query_term_count(query) + 1, sizeof *query->found);
    if (query->terms && query->found && !query->stems.failed)
        return query;
    query_free(query);
    return NULL;
}

void query_free(struct query *query)
{
    if (!query)
        return;
    terms_free(&query->stems);
    free(query->terms);
    free(query->found);
    free(query);
}

size_t query_term_count(const struct query *query)
{
    return query->stems.stems.count;
}

struct span query_word(const struct query *query, uint32_t term)
{
    return span_of(query->stems.words.bytes + (size_t)term * LONGEST_WORD);
}

struct span query_stem(const struct query *query, uint32_t term)
{
    const struct key *const stem = query->stems.stems.keys + term;
    return (struct span){ stem->text, stem->length };
}

bool query_count(struct query *query, const struct span *fields, size_t field_count,
                 struct text_counts *counts)
{
    const uint64_t words_before = query->word_count;
    query->text_count++;
    query->found_count = 0;
    for (size_t i = 0; i < field_count; i++)
        if (fields[i].length > 0)
            words_read(&query->words, fields[i]);
    *counts = (struct text_counts){ query->found, query->found_count,
                                    (size_t)(query->word_count - words_before) };
    return !query->stems.failed;
}

bool query_is_found(const struct query *query, uint32_t term)
{
    return query->terms[term].texts > 0;
}

double query_weight(const struct query *query, uint32_t term)
{
    return log(((double)query->text_count + 1) / ((double)query->terms[term].texts + 0.5));
}

double query_score(struct query *query, const struct text_counts *counts)
{
    if (counts->term_count == 0)
        return 0;
    const double length =
        (double)counts->words * (double)query->text_count / (double)query->word_count;
    const double damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * length);
    double score = 0;
    for (size_t i = 0; i < counts->term_count; i++) {
        const struct term_count found = counts->terms[i];
        struct term *const term = query->terms + found.term;
        if (term->weighed_at != query->text_count) {
            term->weighed_at = query->text_count;
            term->weight = query_weight(query, found.term);
        }
        score += term->weight * found.count * (SATURATION + 1) / (found.count + damping);
    }
    return score;
}
