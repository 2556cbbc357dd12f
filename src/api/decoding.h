/* The options that every way of decoding takes. Both tables fill in a toon_decode_options. */
#ifndef API_DECODING_H
#define API_DECODING_H

#include "api/option.h"

/* How the text is written, which validating needs too. */
extern const struct option_row syntax_options[];

/* What JSON is made of it. */
extern const struct option_row decoding_options[];

#endif
