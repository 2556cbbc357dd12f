/* Reading one result of a search, whichever retriever gave it. */
#ifndef PACK_RECORDS_HIT_H
#define PACK_RECORDS_HIT_H

#include "pack/records/records.h"

enum hit_part {
    HIT_PATH,
    HIT_CONTENT,
    HIT_SCORE,
    HIT_DISTANCE,
    HIT_TITLE,
    HIT_URL,
    HIT_PAGE,
    HIT_PARTS
};

struct hit {
    struct node parts[HIT_PARTS]; /* null where it has none */
    bool is_web;
    bool reranked, passed_over; /* a reranker gave it its score, or null */
};

/* The name under which the preset shows a part. */
const char *hit_part_name(enum hit_part part);

struct hit hit_read(struct tree *tree, const struct node *object);

/* Whether it has a source or a score, which other things with a text do not. */
bool hit_is_result(const struct hit *hit);

static inline bool hit_has(const struct hit *hit, enum hit_part part)
{
    return hit->parts[part].type != TOON_NULL;
}

#endif
