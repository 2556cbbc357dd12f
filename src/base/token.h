/* What readers hand to writers: a token, and the key it stands under. */
#ifndef BASE_TOKEN_H
#define BASE_TOKEN_H

#include "toon.h"

/* JSON and TOON spell most text alike, so most of it is copied and never unescaped. */
enum spelling {
    SPELLING_CLEAN,   /* needs no escapes; padded */
    SPELLING_ESCAPED, /* may hold \" \\ \n \r \t, and needs no other escapes; padded */
    SPELLING_RAW,     /* the value itself, whatever it holds; may lack padding */
};

/* Small enough to travel in two registers. Null, true and false carry their text too. */
struct token {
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

/* `key` is NULL outside objects, and for the token that ends one. False stops the reader. */
struct consumer {
    bool (*take)(void *context, const struct key *key, struct token token);
    void *context;
};

static inline struct token token_of(enum toon_event_type type, const char *text, size_t length,
                                    enum spelling spelling)
{
    return (struct token){ text, (uint32_t)length, (uint8_t)type, (uint8_t)spelling };
}

/* The start or end of an object or array. */
static inline struct token token_mark(enum toon_event_type type)
{
    return token_of(type, NULL, 0, SPELLING_RAW);
}

static inline bool token_opens(struct token token)
{
    return token.type == TOON_OBJECT || token.type == TOON_ARRAY;
}

static inline bool token_closes(struct token token)
{
    return token.type == TOON_OBJECT_END || token.type == TOON_ARRAY_END;
}

#endif
