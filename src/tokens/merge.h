/* Byte pair encoding. Text starts as one part a byte, or a character; the two neighbours that make
 * the token of lowest rank are merged, the leftmost among equals, until no two make a token. */
#ifndef TOKENS_MERGE_H
#define TOKENS_MERGE_H

#include "tokens/vocabulary.h"

enum { MERGE_SHORT_BYTES = 63, MERGE_BATCH = 16 };

struct merge_job {
    const char *text;
    uint8_t length; /* from 1 to MERGE_SHORT_BYTES */
    uint8_t parts;  /* the result */
};

/* Each merge waits for the look-ups of the one before, so short texts go faster side by side.
 * Takes up to MERGE_BATCH of them. */
void merge_short(const struct vocabulary *vocabulary, struct merge_job *jobs, size_t count);

struct merged {
    size_t parts; /* 0 if memory ran out */
    size_t first_size;
};

/* For text of any length but 0. */
struct merged merge_long(const struct vocabulary *vocabulary, const char *text, size_t length);

#endif
