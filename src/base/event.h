/* What readers hand to writers: an event, and the key it stands under. */
#ifndef BASE_EVENT_H
#define BASE_EVENT_H

#include "toon.h"

/* JSON and TOON spell most text alike, so most of it is copied and never unescaped. */
enum spelling {
    SPELLING_CLEAN,   /* needs no escapes; padded */
    SPELLING_ESCAPED, /* may hold \" \\ \n \r \t, and needs no other escapes; padded */
    SPELLING_RAW,     /* the value itself, whatever it holds; may lack padding */
};

/* Small enough to travel in two registers. Null, true and false carry their text too. */
struct event {
    const char *text;
    uint32_t length;
    uint8_t type;     /* an enum toon_event_type */
    uint8_t spelling; /* an enum spelling */
};

struct key {
    const char *text; /* unescaped */
    uint32_t length;
    bool clean;  /* as SPELLING_CLEAN */
    bool bare;   /* TOON writes it without quotes */
    bool quoted; /* the TOON that was read had it in quotes */
    uint64_t hash;
    uint64_t value; /* for whoever owns the key_set */
};

/* `key` is NULL outside objects, and for the event that ends one. False stops the reader. */
struct consumer {
    bool (*take)(void *context, const struct key *key, struct event event);
    void *context;
};

static inline struct event event_of(enum toon_event_type type, const char *text, size_t length,
                                    enum spelling spelling)
{
    return (struct event){ text, (uint32_t)length, (uint8_t)type, (uint8_t)spelling };
}

/* The start or end of an object or array. */
static inline struct event event_mark(enum toon_event_type type)
{
    return event_of(type, NULL, 0, SPELLING_RAW);
}

static inline bool event_opens(struct event event)
{
    return event.type == TOON_OBJECT || event.type == TOON_ARRAY;
}

static inline bool event_closes(struct event event)
{
    return event.type == TOON_OBJECT_END || event.type == TOON_ARRAY_END;
}

#endif
