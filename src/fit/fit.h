/* Whatever a command printed, as text for a model within a budget of tokens. */
#ifndef FIT_FIT_H
#define FIT_FIT_H

#include <regex.h>

#include "base/buffer.h"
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

struct fitted {
    struct buffer text; /* the caller frees it, whether or not fitting succeeds */
    enum { FIT_UNCHANGED, FIT_WHOLE, FIT_CUT } outcome;
    uint64_t bytes_read, tokens;
};

/* Fails only if reading or memory does. */
bool fit(struct toon_source source, const struct fit_options *options, struct fitted *fitted,
         struct toon_error *error);

#endif
