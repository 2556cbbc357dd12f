/* What a tokenizer's name stands for: one that is built in, or a tokenizer.json. */
#ifndef TOKENS_CHOICE_H
#define TOKENS_CHOICE_H

#include <limits.h>

#include "toon_tokens.h"

struct tokenizer_choice {
    enum toon_tokenizer built_in;
    char path[PATH_MAX]; /* empty for one that is built in */
};

/* NULL names the default. `source` is where the name came from, for the message. */
bool tokenizer_choose(const char *source, const char *name, struct tokenizer_choice *choice,
                      struct toon_error *error);

#endif
