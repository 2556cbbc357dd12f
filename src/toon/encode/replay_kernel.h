/* The loop of replay.c, written once and compiled for each vector width. */
#ifndef TOON_ENCODE_REPLAY_KERNEL_H
#define TOON_ENCODE_REPLAY_KERNEL_H

#include "json/stencil.h"
#include "toon/encode/writer.h"

/* Patterns share no TOON, since a header depends on what follows it. */
enum { RECORDED_GAPS = 2 * STENCIL_GAPS, RECORDED_TEXT = 2 * STENCIL_TEXT };

/* The TOON around the scalars of a pattern. */
struct recording {
    const struct span *first, *last;
    size_t length;               /* of them all */
    size_t gaps_used, text_used; /* of the store, with those of earlier patterns */
};

struct replay_store {
    struct stencil_mark marks[STENCIL_SCALARS]; /* of the traced item, in the output */

    struct recording recordings[1 + STENCIL_PATTERNS]; /* by pattern */
    struct span gaps[RECORDED_GAPS];
    char text[RECORDED_TEXT + PADDING];

    /* The TOON for the scalars of the item that is being matched. Most are in the window. */
    struct span scalars[STENCIL_SCALARS];
    size_t respelled_length;
    char respelled[RECORDED_TEXT + OUTPUT_ROOM];
};

/* Its text is NULL if the store is full. */
struct span replay_respell(struct replay_store *store, const struct toon_writer *writer,
                           struct event scalar);
void replay_write_slowly(const struct replay_store *store, const struct recording *recording,
                         struct output *output);
uint64_t avx2_write_items(const struct stencil *stencil, struct replay_store *store,
                          struct json_reader *reader, struct toon_writer *writer);

/* Passes the next item and keeps its scalars, if it fits a pattern. Returns its number, or 0. */
ALWAYS_INLINE uint8_t collect_scalars(const struct stencil *stencil, struct replay_store *store,
                                      struct json_reader *reader, const struct toon_writer *writer,
                                      char delimiter)
{
    struct stencil_cursor cursor = { reader->input.at, stencil->first };
    store->respelled_length = 0;
    for (struct span *kept = store->scalars;; kept++) {
        struct event scalar;
        const enum stencil_step step = stencil_step(&cursor, reader, &scalar);
        if (LIKELY(step == STENCIL_SCALAR))
            *kept = spelling_in_place(scalar, delimiter);
        else if (step == STENCIL_END)
            return cursor.gap->pattern;
        else if (step == STENCIL_MISS || !(*kept = replay_respell(store, writer, scalar)).text)
            return 0;
    }
}

/* The text is padded, and there is room for whole vectors. */
ALWAYS_INLINE char *put(char *to, struct span span)
{
    enum { STRIDE = 32 };
    size_t done = 0;
    do {
#pragma GCC unroll 4
        for (size_t i = 0; i < STRIDE; i += VECTOR_SIZE)
            vector_copy(to + done + i, span.text + done + i);
    } while (UNLIKELY((done += STRIDE) < span.length));
    return to + span.length;
}

static inline uint64_t kernel_write_items(const struct stencil *stencil, struct replay_store *store,
                                          struct json_reader *reader, struct toon_writer *writer)
{
    struct output *const output = &writer->output;
    const char delimiter = writer->delimiter;
    for (uint64_t count = 0;; count++) {
        const char *const start = reader->input.at;
        const uint8_t pattern = collect_scalars(stencil, store, reader, writer, delimiter);
        if (!pattern)
            return count;
        const struct recording *const recording = store->recordings + pattern;
        const size_t most =
            (size_t)(reader->input.at - start) + store->respelled_length + recording->length;
        if (UNLIKELY(output->limit - output->at < (ptrdiff_t)most)) {
            replay_write_slowly(store, recording, output);
            continue;
        }
        const struct span *gap = recording->first, *const last = recording->last;
        char *at = put(output->at, *gap);
        for (const struct span *scalar = store->scalars; gap != last; scalar++)
            at = put(put(at, *scalar), *++gap);
        output->at = at;
    }
}

#endif
