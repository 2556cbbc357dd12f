/* Splitting text into the pieces that are merged one by one, as the common patterns do. */
#ifndef TOKENS_SPLIT_H
#define TOKENS_SPLIT_H

#include "tokens/tokenizer.h"

void split(const struct tokenizer *tokenizer, const char *text, size_t length,
           struct pieces *pieces);

/* The rules in full: the length of the first piece of text that is not empty. */
size_t split_first(enum split_rules rules, const char *text, size_t length);

/* Whether all the rules end a piece between the characters at `before` and `at`, whatever
 * surrounds them, and after NFC too. */
bool split_can_cut(const struct tokenizer *tokenizer, const char *before, const char *at);

ALWAYS_INLINE bool rules_heed_case(enum split_rules rules)
{
    return rules == RULES_O200K || rules == RULES_MISTRAL;
}

ALWAYS_INLINE bool rules_group_digits(enum split_rules rules)
{
    return rules != RULES_QWEN && rules != RULES_MISTRAL;
}

#endif
