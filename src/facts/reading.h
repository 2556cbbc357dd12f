/* Facts from a model's reply, or from a fact table. */
#ifndef FACTS_READING_H
#define FACTS_READING_H

#include "reply/reply.h"

/* An array of normalised facts, or NULL. `error` is already begun. */
cJSON *facts_read_reply(struct toon_source source, struct reply_listener listener,
                        struct toon_error *error);

#endif
