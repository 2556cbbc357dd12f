/* Whether an entry is about what a prompt is about. A prompt is no query: most of its words say
 * nothing of its subject, and most prompts have no fact to go with them. */
#ifndef FACTS_TOPIC_H
#define FACTS_TOPIC_H

#include "search/query.h"

struct topic {
    double *weights;     /* what each term tells of the subject */
    double needed, best; /* of the terms that an entry shares */
};

/* The query has counted all `entry_count` entries. False if memory ran out. */
bool topic_open(struct topic *topic, const struct query *query, size_t entry_count);
void topic_close(struct topic *topic);

/* Whether these terms are enough, and not far less than the best that it has been asked about. */
bool topic_includes(struct topic *topic, const struct term_count *terms, size_t count);

#endif
