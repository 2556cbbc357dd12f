/* Presents a reader's tokens to a public toon_handler, as events with unescaped text. */
#ifndef BASE_EVENTS_H
#define BASE_EVENTS_H

#include "base/buffer.h"
#include "base/token.h"

struct events {
    struct toon_handler handler;
    struct toon_error *error;
    struct buffer unescaped;
};

struct consumer events_open(struct events *events, struct toon_handler handler,
                            struct toon_error *error);
void events_close(struct events *events);

/* For reading only to check, or to pass over. */
struct consumer consumer_of_nothing(void);

#endif
