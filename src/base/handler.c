#include "base/handler.h"

#include "base/escape.h"

static bool take(void *context, const struct key *key, struct event event)
{
    struct relay *const relay = context;
    if (!escape_resolve(&event, &relay->unescaped, relay->error))
        return false;
    const struct toon_event plain = { (enum toon_event_type)event.type, key ? key->text : NULL,
                                      key ? key->length : 0, event.text, event.length };
    return relay->handler.handle(relay->handler.context, &plain) ||
           error_set(relay->error, TOON_ESTOPPED, "stopped by the event handler");
}

struct consumer relay_open(struct relay *relay, struct toon_handler handler,
                           struct toon_error *error)
{
    *relay = (struct relay){ .handler = handler, .error = error };
    return (struct consumer){ take, relay };
}

void relay_close(struct relay *relay)
{
    buffer_free(&relay->unescaped);
}

static bool ignore(void *context, const struct key *key, struct event event)
{
    (void)context, (void)key, (void)event;
    return true;
}

struct consumer consumer_of_nothing(void)
{
    return (struct consumer){ ignore, NULL };
}
