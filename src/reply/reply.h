/* A model's reply to the value that a schema asks for. toon-replies(7) is the manual. */
#ifndef REPLY_REPLY_H
#define REPLY_REPLY_H

#include "reply/options.h"
#include "reply/report.h"

enum { REPLY_MAX_BYTES = 8 << 20 };

/* The value lives in the tree, and a failure is in the tree's error. The report starts zeroed, is
 * filled in either way, and needs freeing. */
bool reply_read(struct tree *tree, struct toon_source source, const struct reply_options *options,
                struct node *value, struct reply_report *report);

#endif
