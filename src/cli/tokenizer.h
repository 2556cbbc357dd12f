/* The option that commands which count tokens share. */
#ifndef CLI_TOKENIZER_H
#define CLI_TOKENIZER_H

#include "toon_tokens.h"

#define TOKENIZER_HELP "o200k_base (default), cl100k_base, claude-3, claude-4.7, or a model\n"

/* By the option's value, or if that is NULL by TOON_TOKENIZER. Exits if there is no such tokenizer
 * in this build. */
enum toon_tokenizer choose_tokenizer(const char *name);

#endif
