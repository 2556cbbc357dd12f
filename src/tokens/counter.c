/* Making and freeing counters. */
#include "tokens/counter.h"

#include <stdlib.h>

#include "base/error.h"
#include "tokens/choice.h"
#include "tokens/huggingface/huggingface.h"
#include "tokens/tables.h"

static struct toon_counter *counter_of(const struct tokenizer *tokenizer)
{
    struct toon_counter *const counter = malloc(sizeof *counter);
    if (counter)
        *counter = (struct toon_counter){ .cache.tokenizer = tokenizer };
    return counter;
}

struct toon_counter *counter_copy(const struct toon_counter *counter)
{
    return counter_of(counter->cache.tokenizer);
}

struct toon_counter *toon_counter_new(enum toon_tokenizer tokenizer, struct toon_error *error)
{
    struct toon_error spare;
    error = error_begin(error, &spare);
    if (!toon_tokenizer_name(tokenizer)) {
        error_set(error, TOON_EOPTION,
                  tokenizer < TOON_CLAUDE_3
                      ? "this build lacks the vocabularies: run `make VOCAB_DIR=DIR`, or `make` "
                        "with a network, and install again"
                  : (size_t)tokenizer < COUNT_OF(tokenizers)
                      ? "this build lacks Claude's vocabularies: run `make claude-vocab`, or `make "
                        "CLAUDE_VOCAB_DIR=DIR`, and install again"
                      : "unknown tokenizer");
        return NULL;
    }
    struct toon_counter *const counter = counter_of(tokenizers + tokenizer);
    if (!counter)
        error_memory(error);
    return counter;
}

struct toon_counter *counter_owning(struct hf_tokenizer *file, struct toon_error *error)
{
    struct toon_counter *const counter = file ? counter_of(&file->tokenizer) : NULL;
    if (counter) {
        counter->owned = file;
    } else {
        hf_close(file);
        error_memory(error);
    }
    return counter;
}

struct toon_counter *toon_counter_open(const char *name, struct toon_error *error)
{
    struct toon_error spare;
    struct tokenizer_choice choice;
    error = error_begin(error, &spare);
    if (!tokenizer_choose("the tokenizer", name, &choice, error))
        return NULL;
    return choice.path[0] ? counter_owning(hf_open(choice.path, error), error)
                          : toon_counter_new(choice.built_in, error);
}

void toon_counter_free(struct toon_counter *counter)
{
    if (!counter)
        return;
    cache_free(&counter->cache);
    buffer_free(&counter->padded);
    hf_scratch_free(counter->scratch);
    hf_close(counter->owned);
    free(counter);
}
