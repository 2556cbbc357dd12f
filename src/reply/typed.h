/* Columns that have rules: matching their names, placing cells in them, and typing the cells. */
#ifndef REPLY_TYPED_H
#define REPLY_TYPED_H

#include "reply/rows.h"

/* Every row repeats the names, so these keep the result in proportion to the reply. */
enum { MAX_COLUMNS = 32, MAX_NAME_BYTES = 64 };

struct record_columns {
    const struct reply_rules *rules;
    const struct reply_column *rule[MAX_COLUMNS]; /* NULL for a column that the rules lack */
    struct span names[MAX_COLUMNS];               /* as written; empty if there is no header */
    size_t count;
};

/* The rule for a name in any case and punctuation, or NULL. */
const struct reply_column *rule_named(const struct reply_rules *rules, struct span name);

struct record_columns columns_by_rules(const struct reply_rules *rules);

/* Takes the names from a row's cells. Gives the row a fault if they are not the rules' table. */
bool columns_from_names(struct record_columns *columns, const struct reply_rules *rules,
                        struct row *row);

/* Whether the names are the rules' own, in their order. */
bool columns_are_exact(const struct record_columns *columns);

/* `count` if there is none. */
size_t column_of_kind(const struct record_columns *columns, enum column_kind kind);

/* For reply_table.fit. */
bool typed_fit(const struct reply_table *table, struct row *row);

#endif
