/* Rewriting text as a tokenizer.json's normalizer does. Each call points `text` at the result,
 * which is in the buffer only if it differs. They return false when memory runs out. */
#ifndef TOKENS_HUGGINGFACE_NORMALISE_H
#define TOKENS_HUGGINGFACE_NORMALISE_H

#include "base/buffer.h"
#include "tokens/huggingface/compiled.h"

/* Zeroed is empty. */
struct normaliser {
    struct buffer composed, spaced;
    int32_t *codes;
    size_t capacity;
};

/* `starts` is whether the text starts the whole, or follows an added token. */
bool normalise(struct normaliser *normaliser, const struct steps *steps, bool starts,
               struct span *text);
void normaliser_free(struct normaliser *normaliser);

/* Puts a space before the text, and one in place of each METASPACE, as asked. */
bool write_spaces(struct buffer *buffer, bool prefixed, bool replacing, struct span *text);

#endif
