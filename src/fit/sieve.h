/* The parts of an input, in bounded memory. Whenever they outgrow it, those that would be missed
 * the least give way to a count. */
#ifndef FIT_SIEVE_H
#define FIT_SIEVE_H

#include "find/parts.h"
#include "fit/rank.h"

struct sifted {
    size_t start, length;                 /* in the sieve's text */
    uint64_t repeats;                     /* of a line; at least 1 */
    uint64_t lines_before, values_before; /* that are gone */
    uint64_t omitted; /* bytes of a very long line that are gone, before its last SIEVE_LINE_END */
    uint32_t json_start;
    uint8_t kind; /* an enum part_kind */
};

enum { SIEVE_LINE_END = 2048 };

/* Set the first three, and zero the rest. */
struct sieve {
    size_t most_entries, most_bytes;
    const regex_t *keep;

    struct sifted *entries;
    size_t count, capacity;
    struct buffer text;
    bool in_line, has_lost;
};

static inline struct span sieve_text(const struct sieve *sieve, const struct sifted *entry)
{
    return (struct span){ sieve->text.bytes + entry->start, entry->length };
}

/* A part_finder's handler. False if memory ran out. */
bool sieve_take(void *context, struct part part);
void sieve_free(struct sieve *sieve);

#endif
