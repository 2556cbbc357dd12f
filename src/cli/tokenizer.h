/* Choosing the tokenizer, for the commands that count tokens. */
#ifndef CLI_TOKENIZER_H
#define CLI_TOKENIZER_H

#include "api/tokenizer.h"

/* The name for toon_counter_open: by the option's value, or if that is NULL by TOON_TOKENIZER.
 * Exits if it cannot be opened, so that a command fails before it has read or run anything. */
const char *choose_tokenizer(const char *name);

/* The same, for a command that keeps the counter. */
struct toon_counter *choose_counter(const char **name);

#endif
