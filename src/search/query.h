/* A query, and how well texts answer it, by BM25. Count every text first, and keep the counts: a
 * term weighs by how few texts have it, so scores are known only after the last. */
#ifndef SEARCH_QUERY_H
#define SEARCH_QUERY_H

#include "base/span.h"

struct query;

/* NULL if memory ran out. */
struct query *query_new(struct span text);
void query_free(struct query *query);

/* Terms are numbered from 0. Words such as `the` give none, so a query may have none. */
size_t query_term_count(const struct query *query);

/* The query's first word for a term, case-folded; empty in a script without spaces. */
struct span query_word(const struct query *query, uint32_t term);

/* The stem of a word that is not empty. */
struct span query_stem(const struct query *query, uint32_t term);

struct term_count {
    uint32_t term, count;
};

struct text_counts {
    const struct term_count *terms; /* the query's terms that the text has, each once */
    size_t term_count;
    size_t words; /* the text's length */
};

/* Counts one text, made of one or more fields. `counts->terms` lasts until the next call. Returns
 * false if memory ran out. */
bool query_count(struct query *query, const struct span *fields, size_t field_count,
                 struct text_counts *counts);

bool query_is_found(const struct query *query, uint32_t term);

/* Above 0, and highest for a term that no text has. */
double query_weight(const struct query *query, uint32_t term);

/* 0 without terms. A text of average length that has each of some terms once scores the sum of
 * their weights. */
double query_score(struct query *query, const struct text_counts *counts);

#endif
