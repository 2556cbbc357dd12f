/* A model's reply to the value that a schema asks for. toon-replies(7) is the manual. */
#ifndef REPLY_REPLY_H
#define REPLY_REPLY_H

#include "reply/report.h"
#include "schema/schema.h"

enum { REPLY_MAX_BYTES = 8 << 20 };

struct reply_options {
    const struct schema *schema;         /* or NULL */
    const struct reply_grammar *grammar; /* or NULL; see rows.h */
    bool json;                           /* read JSON too, and do not refuse it */
    bool whole;                          /* fail unless the report is complete */
    bool may_be_blank;                   /* a blank reply is an empty array */
    bool keeps_paths;                    /* a quoted Windows path has no escapes */
    struct toon_decode_options decoding; /* for its indent, leniency and paths */
};

/* The value lives in the tape, and a failure is in the tape's error. The report starts zeroed, is
 * filled in either way, and needs freeing. */
bool reply_read(struct tape *tape, struct toon_source source, const struct reply_options *options,
                struct node *value, struct reply_report *report);

#endif
