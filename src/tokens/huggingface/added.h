/* Added tokens, which are found in text before it is split, and count one each. */
#ifndef TOKENS_HUGGINGFACE_ADDED_H
#define TOKENS_HUGGINGFACE_ADDED_H

#include "tokens/huggingface/compiled.h"
#include "tokens/huggingface/fields.h"

/* Appends them to `block`, and notes their offsets there. The steps must have been read. */
bool added_read(struct members_of root, struct tree *tree, struct compiled *compiled,
                struct buffer *block);

/* The longest of those that start first, or NULL. Sets *start to where it stands. */
const struct added_token *added_find(const struct compiled *compiled, const struct added_set *set,
                                     struct span text, const char **start);

#endif
