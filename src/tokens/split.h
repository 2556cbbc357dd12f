/* Splitting text into the pieces that are encoded one by one, as tiktoken's patterns do. Text is
 * well-formed UTF-8, starts where a piece starts, and is followed by PADDING. */
#ifndef TOKENS_SPLIT_H
#define TOKENS_SPLIT_H

#include "toon_tokens.h"

enum {
    SPLIT_BLOCK = 64,
    SPLIT_BATCH = 512,
    /* More text could change this many pieces at the end, as "we", "'l" would become "we'll". */
    SPLIT_UNSETTLED = 2,
};

/* Piece i runs from bounds[i] to bounds[i + 1]. */
struct pieces {
    size_t count;
    uint32_t bounds[SPLIT_BATCH + SPLIT_BLOCK + 1];
};

/* Finds at least SPLIT_BATCH pieces, or all of them. The text is shorter than 4 GiB. */
void split(enum toon_tokenizer tokenizer, const char *text, size_t length, struct pieces *pieces);

/* The rules in full: the length of the first piece of text that is not empty. */
size_t split_first(enum toon_tokenizer tokenizer, const char *text, size_t length);

#endif
