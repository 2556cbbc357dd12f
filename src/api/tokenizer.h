/* The option that names a tokenizer. */
#ifndef API_TOKENIZER_H
#define API_TOKENIZER_H

#include "toon_tokens.h"

/* Returns the name for toon_counter_open: a built-in tokenizer's own, or else the one given.
 * `source` is where it came from, for the message. */
const char *option_tokenizer(const char *source, const char *name, struct toon_error *error);

#endif
