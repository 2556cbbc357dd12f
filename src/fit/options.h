/* How a text is to be fitted. */
#ifndef FIT_OPTIONS_H
#define FIT_OPTIONS_H

#include <regex.h>

#include "toon_tokens.h"

enum { FIT_FEWEST_TOKENS = 50 };

struct fit_options {
    struct toon_counter *counter;
    uint64_t max_tokens;
    size_t max_bytes;    /* of an output that differs from the input; 0 for any */
    const regex_t *keep; /* without REG_NOSUB; or NULL */
    const char *query;   /* or NULL */
    /* Called once, if something is cut. Returns words for the last line that say where the whole
     * input is, or NULL. May be NULL itself. */
    const char *(*save)(void *context);
    void *context;
};

#endif
