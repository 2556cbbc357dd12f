/* The columns of a table of facts: matching their names, and placing cells in them. */
#ifndef FACTS_COLUMNS_H
#define FACTS_COLUMNS_H

#include "facts/fact.h"
#include "reply/rows.h"

/* Every row repeats the names, so these keep the result in proportion to the reply. */
enum { MAX_COLUMNS = 32, MAX_NAME_BYTES = 64 };

struct fact_columns {
    enum fact_field field[MAX_COLUMNS]; /* FACT_FIELDS for any other column */
    struct span names[MAX_COLUMNS];     /* as written; NULL text if there is no header */
    size_t count;
};

/* A table's context. */
struct fact_rows {
    struct fact_columns columns;
    struct buffer texts[MAX_COLUMNS]; /* gathered from a row and the lines that continue it */
    struct row more;                  /* such a line */
};

struct fact_columns usual_columns(void);

/* Whether the row's cells name a title, a summary and a score. If they do but cannot be used, the
 * row has a fault. */
bool columns_from_names(struct fact_columns *columns, struct row *row);

/* Whether the names are the usual ones, in their order. */
bool columns_are_exact(const struct fact_columns *columns);

/* `count` if there is none. */
size_t column_of(const struct fact_columns *columns, enum fact_field field);

/* For a table's fit and read_cells, and a grammar's is_never_whole. */
bool fit_fact(const struct reply_table *table, struct row *row);
void gather_fact(struct reader *reader, const struct reply_table *table, struct row_cursor *cursor,
                 struct node *cells);
bool score_is_never_whole(struct span score);

#endif
