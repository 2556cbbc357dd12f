/* Claude's tokenizer: text is normalised, marked at the edges of words and for their case, and
 * tiled with the fewest pieces of the vocabulary. */
#ifndef TOKENS_CLAUDE_CLAUDE_H
#define TOKENS_CLAUDE_CLAUDE_H

#include "tokens/claude/vocabulary.h"
#include "tokens/tokenizer.h"

/* Cuts text where each side can be counted alone. A stretch that starts with a space follows a
 * word. */
void claude_split(const struct tokenizer *tokenizer, const char *text, size_t length,
                  struct pieces *pieces);

bool claude_can_cut(const struct tokenizer *tokenizer, const char *before, const char *at);

/* These work in the scratch, and return false when memory runs out. */

/* Leaves code points in scratch->codes, with room for SPARE_CODES more. */
enum { SPARE_CODES = 2 };
bool claude_normalise(const struct claude_vocabulary *vocabulary, struct span text,
                      struct scratch *scratch, size_t *count);

/* Leaves the symbols and marks of those code points in scratch->symbols, and their count in
 * `*count`. `ends` are as for count_alone. */
bool claude_mark(const struct claude_vocabulary *vocabulary, const uint32_t *codes, unsigned ends,
                 struct scratch *scratch, size_t *count);

#endif
