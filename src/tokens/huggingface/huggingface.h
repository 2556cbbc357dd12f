/* The kind of tokenizer that a Hugging Face tokenizer.json describes. Text is parted at added
 * tokens, normalised, split, and merged by tokens/bpe.c. */
#ifndef TOKENS_HUGGINGFACE_HUGGINGFACE_H
#define TOKENS_HUGGINGFACE_HUGGINGFACE_H

#include "tokens/huggingface/compiled.h"
#include "tokens/huggingface/pattern.h"
#include "tokens/tokenizer.h"

/* Nothing in it changes once it is open, so threads can share it. */
struct hf_tokenizer {
    struct tokenizer tokenizer; /* first, so that the kind can find the rest */
    struct compiled *compiled;
    bool mapped;
    struct pattern *patterns[MOST_PATTERNS];
};

/* What one counter keeps from text to text. */
struct hf_scratch;

extern const struct tokenizer_kind tokens_by_file;

/* These return NULL on failure. A missing file, and whatever is wrong in one, is TOON_EOPTION. */
struct hf_tokenizer *hf_open(const char *path, struct toon_error *error);

/* Without the cache. */
struct hf_tokenizer *hf_read(struct span json, struct toon_error *error);

/* These accept NULL. */
void hf_close(struct hf_tokenizer *file);
void hf_scratch_free(struct hf_scratch *scratch);

#endif
