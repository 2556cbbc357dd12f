/* The option that names a tokenizer. */
#ifndef API_TOKENIZER_H
#define API_TOKENIZER_H

#include "api/option.h"
#include "toon_tokens.h"

/* Each fills in a const char *. A command checks the name later, since it may come from the
 * environment instead; a public call checks it at once. */
extern const struct option_row tokenizer_options[], checked_tokenizer_options[];

/* Returns the name for toon_counter_open: a built-in tokenizer's own, or else the one given.
 * `source` is where it came from, for the message. */
const char *option_tokenizer(const char *source, const char *name, struct toon_error *error);

#endif
