/* Splitting text into the pieces that are merged one by one, as tiktoken's patterns do. */
#ifndef TOKENS_SPLIT_H
#define TOKENS_SPLIT_H

#include "tokens/tokenizer.h"

void split(const struct tokenizer *tokenizer, const char *text, size_t length,
           struct pieces *pieces);

/* The rules in full: the length of the first piece of text that is not empty. */
size_t split_first(enum toon_tokenizer tokenizer, const char *text, size_t length);

#endif
