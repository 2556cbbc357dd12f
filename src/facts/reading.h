/* Facts from a model's reply, or from a fact table. */
#ifndef FACTS_READING_H
#define FACTS_READING_H

#include "facts/fact.h"
#include "reply/reply.h"

/* As reply_read, with facts_schema and the fact table's grammar in place of the options'. */
bool facts_read_reply(struct tree *tree, struct toon_source reply, struct reply_options options,
                      struct node *facts, struct reply_report *report);

#endif
