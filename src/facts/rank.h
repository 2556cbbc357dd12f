/* Ranking the store's entries with BM25, in one pass and with no index. */
#ifndef FACTS_RANK_H
#define FACTS_RANK_H

#include "tree/tree.h"

struct search {
    struct span query;
    size_t limit; /* from 1 */
    double min_score;
    double min_match;              /* the share of the query's weight */
    bool is_prompt;                /* only entries on its topic count; see topic.h */
    struct toon_listener listener; /* warned of each damaged entry */
};

/* Gives an array of the best entries, each with a `score` from 0 to 1. An entry ranks no lower
 * than an older one with its title, which it may correct. */
bool rank_entries(struct tree *tree, FILE *entries, const struct search *search,
                  struct node *results);

#endif
