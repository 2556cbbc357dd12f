/* The terms of a query, and which of them a word of a text is. English words go by their stem. */
#ifndef SEARCH_TERMS_H
#define SEARCH_TERMS_H

#include "base/keys.h"
#include "search/words.h"

enum { NO_TERM = INT32_MAX, REMEMBERED_WORDS = 1 << 16 };

/* Zeroed, it is ready for a query. It needs freeing. */
struct terms {
    struct key_set stems; /* a key's index is its term */
    struct buffer words;  /* for each term, LONGEST_WORD bytes with a terminated word */
    struct sb_stemmer *stemmer;
    bool failed; /* memory ran out */
    bool first_bytes[256];
    struct {
        uint64_t hash;
        uint32_t term;
    } remembered[REMEMBERED_WORDS]; /* since stemming is slow */
};

/* Words such as `the` are left out. The reader's callback is replaced. */
void terms_read_query(struct terms *terms, struct word_reader *words, struct span query);

uint32_t terms_find(struct terms *terms, const struct text_word *word);
void terms_free(struct terms *terms);

#endif
