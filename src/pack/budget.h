/* The most records that fit a number of tokens. */
#ifndef PACK_BUDGET_H
#define PACK_BUDGET_H

#include "base/buffer.h"
#include "toon_tokens.h"

struct budget {
    struct toon_counter *counter;
    uint64_t max_tokens;
    size_t records;
    /* Appends the whole output for the first `count` records, final newline included, to empty
     * `text`. Returns false after recording a failure. */
    bool (*render)(void *context, size_t count, struct buffer *text, struct toon_error *error);
    void *context;
};

struct fit {
    size_t kept;
    uint64_t tokens;
    struct buffer text; /* the caller frees it, whether or not the search succeeds */
};

/* Finds an output that fits, where one more record would not, in a few renderings. It is a
 * TOON_EINPUT if not even one record fits, or with no records, their empty output. */
bool budget_fit(const struct budget *budget, struct fit *fit, struct toon_error *error);

#endif
