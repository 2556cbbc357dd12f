#include "toon/encode/replay_kernel.h"

void replay_write_slowly(const struct replay_store *store, const struct recording *recording,
                         struct output *output)
{
    const struct span *scalar = store->scalars;
    for (const struct span *gap = recording->first; gap != recording->last; gap++, scalar++) {
        output_bytes(output, gap->text, gap->length);
        output_bytes(output, scalar->text, scalar->length);
    }
    output_bytes(output, recording->last->text, recording->last->length);
}

struct span replay_respell(struct replay_store *store, const struct toon_writer *writer,
                           struct event scalar)
{
    enum { MOST_GROWTH = sizeof "\\u0000" - 1, QUOTES = 2 };
    if ((size_t)scalar.length * MOST_GROWTH + QUOTES > RECORDED_TEXT - store->respelled_length)
        return (struct span){ NULL, 0 };
    char *const start = store->respelled + store->respelled_length;
    struct toon_writer aside = *writer;
    aside.output = (struct output){ .at = start, .limit = store->respelled + RECORDED_TEXT };
    write_scalar(&aside, scalar);
    store->respelled_length += (size_t)(aside.output.at - start);
    return span_between(start, aside.output.at);
}
