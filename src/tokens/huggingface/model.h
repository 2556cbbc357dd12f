/* Reading a tokenizer.json's vocabulary and merges. */
#ifndef TOKENS_HUGGINGFACE_MODEL_H
#define TOKENS_HUGGINGFACE_MODEL_H

#include "tokens/huggingface/compiled.h"
#include "tokens/huggingface/fields.h"

/* Its memory is the tree's. */
struct model {
    struct tree *tree;
    const struct steps *steps;
    const struct node *merges;
    bool ignores_merges;
    struct span *tokens; /* as the bytes of text that they stand for */
    uint32_t count;
};

/* Refuses another type of model, and options that are not implemented. */
bool model_check(struct members_of fields);

bool model_read(struct model *model, struct members_of fields);

/* Fills the vocabulary, which is zeroed and of vocabulary_size, and marks the pairs in its tokens.
 */
bool model_compile(const struct model *model, struct vocabulary *vocabulary,
                   uint8_t pairs[256][256]);

#endif
