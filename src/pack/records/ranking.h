/* The order in which records are dropped to fit a budget. */
#ifndef PACK_RECORDS_RANKING_H
#define PACK_RECORDS_RANKING_H

#include "pack/records/records.h"

struct ranking {
    struct tree *tree;
    const struct records *records;
    size_t count, fixed;  /* all the records, and those that cannot be dropped */
    struct ranked *order; /* NULL unless they have sort keys */
    uint32_t *ranks;      /* by place: how many records are kept before this one */
    struct node *whole;   /* each list before any were dropped */
};

void ranking_open(struct ranking *ranking, struct tree *tree, const struct records *records);

/* Gives the record at a place, counted across the lists, what it is ranked by. Of several, the
 * highest counts. With `nearer`, a lower number ranks higher. */
void ranking_add_key(struct ranking *ranking, size_t place, const struct node *key, bool nearer);

/* After the records were edited, and before any are dropped. */
bool ranking_settle(struct ranking *ranking);

/* Leaves in the lists the `kept` records that rank highest, in their own order. */
bool ranking_keep(const struct ranking *ranking, size_t kept);

#endif
