/* libtoon: token counts for OpenAI's models, Claude and open models. toon_tokens(3) is the manual.
 * Wherever a function takes an error, NULL means that the returned status is enough. */
#ifndef TOON_TOKENS_H
#define TOON_TOKENS_H

#include "toon.h"

#ifdef __cplusplus
extern "C" {
#endif

enum toon_tokenizer {
    TOON_O200K_BASE,
    TOON_CL100K_BASE,
    TOON_CLAUDE_3, /* these two are unofficial, and a build may lack them */
    TOON_CLAUDE_4_7,
};

/* Takes a model's name too. Returns false, and leaves *tokenizer alone, if it is unknown. */
bool toon_tokenizer_find(const char *name, enum toon_tokenizer *tokenizer);

/* NULL past the last one that this build has. */
const char *toon_tokenizer_name(enum toon_tokenizer tokenizer);

/* Remembers the words it has met, so keep one for many texts. One thread at a time may use it. */
struct toon_counter;

/* These return NULL on failure. The name is a tokenizer's, a model's, or the path of a Hugging Face
 * tokenizer.json; NULL is o200k_base. toon_counter_free accepts NULL. */
struct toon_counter *toon_counter_open(const char *name, struct toon_error *error);
struct toon_counter *toon_counter_new(enum toon_tokenizer tokenizer, struct toon_error *error);
void toon_counter_free(struct toon_counter *counter);

/* Each call counts a whole text, which must be UTF-8. After a failure *tokens is 0 and the
 * counter can still be used. */
enum toon_status toon_count(struct toon_counter *counter, struct toon_source text, uint64_t *tokens,
                            struct toon_error *error);
enum toon_status toon_count_buffer(struct toon_counter *counter, const char *text, size_t length,
                                   uint64_t *tokens, struct toon_error *error);

#ifdef __cplusplus
}
#endif

#endif
