/* What OpenAI's kind of tokenizer shares with Hugging Face's. */
#ifndef TOKENS_BPE_H
#define TOKENS_BPE_H

#include "tokens/cache.h"

bool bpe_count_missed(struct cache *cache, const char *text, const uint32_t *bounds,
                      const uint16_t *missed, size_t count, uint64_t *tokens);

#endif
