/* The records of a table that has rules, from rows or from a list. */
#ifndef REPLY_RECORDS_H
#define REPLY_RECORDS_H

#include "reply/typed.h"

/* Each adds to `records` those that pass, and reports the others. */
void records_from_rows(const struct reply *reply, const struct reply_table *table, struct row *row,
                       cJSON *records);
void records_from_items(const struct reply *reply, const struct reply_table *table, struct row *row,
                        cJSON *records);

/* Takes `record`, which is NULL if the row has a fault, and adds it or reports it. */
void record_finish(const struct reply *reply, const struct reply_line *line,
                   const struct reply_rules *rules, struct row *row, cJSON *record, cJSON *records);

/* Whether a last number could be the start of another. Two decimals are taken to be all. */
bool fraction_may_go_on(struct span text);

#endif
