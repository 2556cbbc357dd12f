/* How a reply is to be read. */
#ifndef REPLY_OPTIONS_H
#define REPLY_OPTIONS_H

#include "schema/schema.h"

struct reply_options {
    const struct schema *schema;         /* or NULL */
    const struct reply_grammar *grammar; /* or NULL; see rows.h */
    bool json;                           /* read JSON too, and do not refuse it */
    bool partial;      /* give what is certain, though the report is not complete */
    bool may_be_blank; /* a blank reply is an empty array */
    bool keeps_paths;  /* a quoted Windows path has no escapes */
    struct toon_decode_options decoding; /* for its indent, leniency and paths */
};

#endif
