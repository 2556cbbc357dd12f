/* The lines that open a table of facts. fact-table(5) is the manual. */
#ifndef FACTS_GRAMMAR_H
#define FACTS_GRAMMAR_H

#include "facts/columns.h"

/* Zeroed, it is the context for one reply. */
struct fact_grammar {
    struct fact_rows rows;
    const struct text_line *next_header; /* after the table that was opened last */
};

/* For a reply_grammar's `opens`. */
bool open_fact_table(void *grammar, struct reader *reader, struct reply_table *table);

void fact_grammar_free(struct fact_grammar *grammar);

#endif
