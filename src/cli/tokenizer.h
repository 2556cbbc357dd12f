/* The option that commands which count tokens share. */
#ifndef CLI_TOKENIZER_H
#define CLI_TOKENIZER_H

#include "toon_tokens.h"

/* Reads optarg, and exits if it names no tokenizer. */
enum toon_tokenizer option_tokenizer(void);

#endif
