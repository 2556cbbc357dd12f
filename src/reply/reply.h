/* A model's reply to the value that a schema asks for. toon-replies(7) is the manual. */
#ifndef REPLY_REPLY_H
#define REPLY_REPLY_H

#include "reply/options.h"
#include "reply/report.h"

enum { REPLY_MAX_BYTES = 8 << 20 };

/* The value lives in the tape, and a failure is in the tape's error. The report starts zeroed, is
 * filled in either way, and needs freeing. */
bool reply_read(struct tape *tape, struct toon_source source, const struct reply_options *options,
                struct node *value, struct reply_report *report);

#endif
