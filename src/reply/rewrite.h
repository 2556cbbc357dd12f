/* Writing lines of loose TOON again, with true counts and strict tables, for the one decoder. */
#ifndef REPLY_REWRITE_H
#define REPLY_REWRITE_H

#include "reply/rows.h"

struct block {
    const struct reply_line *first, *end;
    uint32_t first_number; /* the line of the reply that the first line written stands for */
    uint8_t indent;        /* spaces a level; 0 to have them found */
};

bool block_rewrite(const struct reply *reply, struct block *block, struct buffer *toon);

/* The surveyed table, of untyped columns, under a HEADING_TABLE. */
struct reply_table table_under(const struct reply_line *head, const struct heading *heading,
                               const struct reply_line *limit, struct row *row);

#endif
