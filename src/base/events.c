#include "base/events.h"

#include "base/escape.h"

static bool take(void *context, const struct key *key, struct token token)
{
    struct events *const events = context;
    if (!escape_resolve(&token, &events->unescaped, events->error))
        return false;
    const struct toon_event event = { (enum toon_event_type)token.type, key ? key->text : NULL,
                                      key ? key->length : 0, token.text, token.length };
    return events->handler.handle(events->handler.context, &event) ||
           error_set(events->error, TOON_ESTOPPED, "stopped by the event handler");
}

struct consumer events_open(struct events *events, struct toon_handler handler,
                            struct toon_error *error)
{
    *events = (struct events){ .handler = handler, .error = error };
    return (struct consumer){ take, events };
}

void events_close(struct events *events)
{
    buffer_free(&events->unescaped);
}

static bool ignore(void *context, const struct key *key, struct token token)
{
    (void)context, (void)key, (void)token;
    return true;
}

struct consumer consumer_of_nothing(void)
{
    return (struct consumer){ ignore, NULL };
}
