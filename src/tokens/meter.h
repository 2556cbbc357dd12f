/* Counting a text exactly while it is written, without keeping it. */
#ifndef TOKENS_METER_H
#define TOKENS_METER_H

#include "base/buffer.h"
#include "toon_tokens.h"

/* Set the counter, and zero the rest. */
struct meter {
    struct toon_counter *counter;
    uint64_t tokens; /* so far; the text has at least as many */
    struct buffer pending;
    size_t unsettled;
    bool begun; /* the first piece is counted */
};

/* The text must be UTF-8, but a call may end inside a character. These return false when memory
 * runs out. It needs finishing either way. */
bool meter_add(struct meter *meter, const char *bytes, size_t size);
bool meter_finish(struct meter *meter);

/* A whole text that is known to be UTF-8, for callers that count many short ones. */
bool meter_count(struct toon_counter *counter, const char *text, size_t length, uint64_t *tokens);

#endif
