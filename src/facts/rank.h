/* Ranking the store's entries with BM25, in one pass and with no index. */
#ifndef FACTS_RANK_H
#define FACTS_RANK_H

#include "toon_cjson.h"

struct search {
    const char *query;
    size_t limit; /* from 1 */
    double min_score;
    double min_match;              /* the share of the query's weight */
    struct toon_listener listener; /* warned of each damaged entry */
};

/* Returns an array of the best entries, each with a `score` from 0 to 1, or NULL after recording
 * a failure in `error`, which is already begun. */
cJSON *rank_entries(FILE *entries, const struct search *search, struct toon_error *error);

#endif
