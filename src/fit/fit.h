/* Whatever a command printed, as text for a model within a budget of tokens. */
#ifndef FIT_FIT_H
#define FIT_FIT_H

#include "base/buffer.h"
#include "fit/options.h"

struct fitted {
    struct buffer text; /* the caller frees it, whether or not fitting succeeds */
    enum { FIT_UNCHANGED, FIT_WHOLE, FIT_CUT } outcome;
    uint64_t bytes_read, tokens;
};

/* Fails only if reading or memory does. */
bool fit(struct toon_source source, const struct fit_options *options, struct fitted *fitted,
         struct toon_error *error);

#endif
