/* The state of the one TOON decoder, which also validates.
 *
 * It never needs a whole line in the window, since one line can hold a whole array. Between
 * lines, `input.at` is on the next line's content; within one, on the next lexeme. */
#ifndef TOON_DECODE_DECODER_H
#define TOON_DECODE_DECODER_H

#include "base/input.h"
#include "toon/columns.h"

enum { LEVEL_AT_END = -1, LEVEL_UNEVEN = -2, TABULATED_SPACES = 64 };

struct decoder {
    struct input input;
    struct consumer consumer;
    struct toon_decode_options options;

    int64_t level; /* of the current line */
    int8_t level_of_spaces[TABULATED_SPACES];
    uint64_t first_indentation; /* the spaces on the first line that had any */
    struct bookmark blank;
    size_t open_spans; /* arrays past their first row or item, where no blank line may stand */
    uint64_t comments; /* how many were passed */
    bool follows_blank, warned_of_return;
    bool numbers_as_spelled;

    struct key_memory keys;
    struct columns columns;
    struct buffer scratch; /* holds the last event's text, if it had to be respelled */

    bool validating;
    struct toon_error first_error;
    bool explained_indentation;
    bool muted;               /* the error just recorded was reported before */
    uint64_t misplaced_lines; /* skipped for their indentation, which makes counts meaningless */
};

/* Where a value stands. */
struct scope {
    int64_t level;  /* the indentation of its line */
    uint16_t depth; /* the containers around it */
    uint8_t way;    /* see key_way */
};

ALWAYS_INLINE bool decoder_give(struct decoder *decoder, const struct key *key, struct event event)
{
    return decoder->consumer.take(decoder->consumer.context, key, event);
}

/* When validating, reports the error that was just recorded and clears it. Returns whether the
 * reading can go on. */
bool decoder_forgive(struct decoder *decoder);

/* Reads the whole document. */
bool decode_document(struct decoder *decoder);

#endif
