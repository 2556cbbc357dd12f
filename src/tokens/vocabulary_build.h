/* Making a vocabulary: for OpenAI's encodings during the build, and for a tokenizer.json. */
#ifndef TOKENS_VOCABULARY_BUILD_H
#define TOKENS_VOCABULARY_BUILD_H

#include "base/span.h"
#include "tokens/vocabulary.h"
#include "toon.h"

enum { MOST_TOKENS = 1 << 19, LONGEST_TOKEN = 4096 };

/* The tokens differ, are not empty, and are each followed by GRAM_BYTES that can be read. */
size_t vocabulary_size(const struct span *tokens, uint32_t count);

/* Fills zeroed memory of that size. Each token's rank is its index, until vocabulary_set_rank,
 * which merging needs for all of them. TOON_ELIMIT means that their hashes collide. */
enum toon_status vocabulary_build(struct vocabulary *vocabulary, const struct span *tokens,
                                  uint32_t count);

void vocabulary_set_rank(struct vocabulary *vocabulary, struct span token, uint32_t rank);

#endif
