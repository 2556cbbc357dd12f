/* Byte pair encoding. Text starts as one part a byte; the two neighbours that make the token of
 * lowest rank are merged, the leftmost among equals, until no two make a token. */
#ifndef TOKENS_MERGE_H
#define TOKENS_MERGE_H

#include "tokens/vocabulary.h"

/* Text up to this length needs no allocation. */
enum { MERGE_SHORT_BYTES = 63 };

/* Returns the parts that remain of text that is not empty, or 0 if memory ran out. */
size_t merge_count(const struct vocabulary *vocabulary, const char *text, size_t length);

#endif
