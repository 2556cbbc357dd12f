/* The items of a long array usually differ only in their scalars. A stencil learns the text
 * between the scalars of items that were read step by step. An item with the same text there has
 * the same keys and brackets, and is passed with one comparison for each scalar.
 *
 * The reader tells stencil_mark of each scalar, and after each item of a long array does this:
 *
 *     if (stencil_attend(...)) {
 *         stencil_learn(...);
 *         matches = stencil_pass_items(...); // or stencil_step, to see the scalars
 *         stencil_trace(..., matches);
 *     }
 *
 * An item's text starts where the one before ends, so it includes the comma. */
#ifndef JSON_STENCIL_H
#define JSON_STENCIL_H

#include "json/reader.h"

/* A shorter array would not repay the learning. */
#define STENCIL_LONG_ARRAY BUFFER_SIZE(12, 2)

enum {
    GAP_HEAD = 32,
    STENCIL_PATTERNS = 64,
    STENCIL_SCALARS = 255,  /* in one item */
    STENCIL_GAPS = 2048,    /* in all patterns, */
    STENCIL_TEXT = 32 << 10 /* and their bytes */
};

/* The text before a scalar, or before the item's end. Patterns share the gaps they start with. */
struct gap {
    char head[GAP_HEAD]; /* the start of the text, where one load reaches it */
    uint32_t head_bits;  /* one for each byte of `head` that counts */
    uint8_t pattern;     /* the one that ends here, counted from 1, */
    struct gap *next;    /* or else what follows the scalar */
    struct gap *other;   /* what to try if this does not fit */
    struct span text;
};

/* Offsets in a stream. */
struct stencil_mark {
    uint64_t start, end;
};

struct stencil_store {
    struct stencil_mark marks[STENCIL_SCALARS];
    struct gap gaps[STENCIL_GAPS];
    char text[STENCIL_TEXT + PADDING];
};

/* Zeroed is empty. It serves one array at a time. */
struct stencil {
    struct stencil_store *store; /* NULL until an array is long */
    struct gap *first;
    uint64_t array;
    size_t pattern_count, gap_count, text_length;

    bool tracing;
    uint64_t item_start;
    size_t mark_count;

    uint16_t credit; /* matches earn it and misses spend it */
    uint16_t rest;   /* items to sit out, after it ran out */
};

/* Within an item: it starts at the reader's `at` and the stencil's `first`. */
struct stencil_cursor {
    const char *at;
    const struct gap *gap;
};

enum stencil_step {
    STENCIL_MISS,      /* the item fits no pattern, or is not whole in the window */
    STENCIL_SCALAR,    /* the event's text is in the window */
    STENCIL_RESPELLED, /* the event lasts until the next step */
    STENCIL_END        /* the reader has passed the item, and the cursor's gap names the pattern */
};

/* `array` is any number that tells this array from others. False if matching is not worth a try. */
bool stencil_attend(struct stencil *stencil, uint64_t array);

/* Adds the traced item, which ends at `at`. Returns its pattern's number if that is new, else 0. */
uint8_t stencil_learn(struct stencil *stencil, const struct input *input);

/* Starts tracing the item that did not match. */
void stencil_trace(struct stencil *stencil, const struct input *input, uint64_t matches);
void stencil_free(struct stencil *stencil);

/* Passes the items that fit a pattern, and returns how many. */
uint64_t stencil_pass_items(const struct stencil *stencil, struct json_reader *reader);
uint64_t avx2_pass_items(const struct stencil *stencil, struct json_reader *reader);

/* While tracing: a scalar was read from `start` to `end`. */
static inline void stencil_mark(struct stencil *stencil, uint64_t start, uint64_t end)
{
    if (stencil->mark_count == STENCIL_SCALARS)
        stencil->tracing = false;
    else
        stencil->store->marks[stencil->mark_count++] = (struct stencil_mark){ start, end };
}

/* Passes a gap, and the scalar after it. */
ALWAYS_INLINE enum stencil_step stencil_step(struct stencil_cursor *cursor,
                                             struct json_reader *reader, struct event *scalar)
{
    for (const struct gap *gap = cursor->gap; gap; gap = gap->other) {
        if (UNLIKELY(scan_differences(cursor->at, gap->head) & gap->head_bits) ||
            (UNLIKELY(gap->text.length > GAP_HEAD) &&
             !scan_equal(cursor->at, gap->text.text, gap->text.length)))
            continue;
        const char *const text = cursor->at + gap->text.length;
        if (!gap->next) {
            reader->input.at = text;
            cursor->gap = gap;
            return STENCIL_END;
        }
        const char *end = json_match_scalar(text, *text, scalar);
        if (LIKELY(end)) {
            *cursor = (struct stencil_cursor){ end, gap->next };
            return STENCIL_SCALAR;
        }
        /* A copy, so that the caller's event can stay in registers. */
        struct event respelled;
        if ((end = json_match_respelled(reader, text, &respelled))) {
            *scalar = respelled;
            *cursor = (struct stencil_cursor){ end, gap->next };
            return STENCIL_RESPELLED;
        }
    }
    return STENCIL_MISS;
}

static inline uint64_t kernel_pass_items(const struct stencil *stencil, struct json_reader *reader)
{
    struct stencil_cursor cursor = { reader->input.at, stencil->first };
    for (uint64_t count = 0;;) {
        struct event ignored;
        const enum stencil_step step = stencil_step(&cursor, reader, &ignored);
        if (step == STENCIL_MISS)
            return count;
        if (step == STENCIL_END) {
            cursor = (struct stencil_cursor){ reader->input.at, stencil->first };
            count++;
        }
    }
}

#endif
