/* Reading a tokenizer.json's normalizer and pre-tokenizer. */
#ifndef TOKENS_HUGGINGFACE_STEPS_H
#define TOKENS_HUGGINGFACE_STEPS_H

#include "tokens/huggingface/compiled.h"
#include "tokens/huggingface/fields.h"

/* Appends to `block` the patterns that PCRE2 is to match, and notes their offsets there. */
bool steps_read(struct members_of root, struct compiled *compiled, struct buffer *block);

#endif
