/* Relays a reader's events to a public toon_handler, with their text unescaped. */
#ifndef BASE_HANDLER_H
#define BASE_HANDLER_H

#include "base/buffer.h"
#include "base/event.h"

struct relay {
    struct toon_handler handler;
    struct toon_error *error;
    struct buffer unescaped;
};

struct consumer relay_open(struct relay *relay, struct toon_handler handler,
                           struct toon_error *error);
void relay_close(struct relay *relay);

/* For reading only to check, or to pass over. */
struct consumer consumer_of_nothing(void);

#endif
