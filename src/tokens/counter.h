/* A counter, and how several of them share one text. */
#ifndef TOKENS_COUNTER_H
#define TOKENS_COUNTER_H

#include "base/input.h"
#include "tokens/cache.h"
#include "tokens/meter.h"

struct toon_counter {
    struct cache cache;
    struct buffer padded;       /* the text of meter_count */
    struct hf_tokenizer *owned; /* a tokenizer.json that this counter opened */
    struct hf_scratch *scratch;
};

/* Takes over the tokenizer, even on failure. It may be NULL, after a failure to open it. */
struct toon_counter *counter_owning(struct hf_tokenizer *file, struct toon_error *error);

/* For another thread. It must be freed before the original. NULL if memory ran out. */
struct toon_counter *counter_copy(const struct toon_counter *counter);

/* The last place after `start` and before `end` where the counts of the two sides add up, whatever
 * text follows; or `start`. */
const char *counter_last_cut(const struct toon_counter *counter, const char *start,
                             const char *end);

/* What comes at the end of a part of a text. */
enum part_end { PART_GOES_ON, PART_AT_CUT, PART_ENDS_TEXT };

/* Counts padded UTF-8 that starts the text or, if the meter has begun, starts at a cut or where
 * the last call stopped. Moves *at past what it counts, which if the part goes on leaves what more
 * text could change. */
bool meter_add_part(struct meter *meter, const char **at, const char *end, enum part_end ending,
                    struct toon_error *error);

#endif
