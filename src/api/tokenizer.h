/* The option that names a tokenizer. */
#ifndef API_TOKENIZER_H
#define API_TOKENIZER_H

#include "toon_tokens.h"

/* `source` is where the name came from, for the message. */
enum toon_tokenizer option_tokenizer(const char *source, const char *name,
                                     struct toon_error *error);

#endif
