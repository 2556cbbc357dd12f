/* Whether a candidate is what a schema asks for, by its keys and columns and not by its values. */
#ifndef REPLY_MATCH_H
#define REPLY_MATCH_H

#include "reply/reader.h"

struct schema_match {
    bool taken;
    struct node value;  /* in the shape of the schema's root */
    const char *repair; /* what it took to give it that shape, or NULL */
    struct span lacked; /* a column that kept a table from being taken */
    bool rekeyed;       /* it had another key than the schema's, or none */
    bool has_others;    /* members around the value were left behind */
};

struct schema_match match_candidate(struct reader *reader, const struct candidate *candidate);

#endif
