/* The state of the encoder's second pass, shared by containers.c and rows.c. */
#ifndef TOON_ENCODE_ENCODER_H
#define TOON_ENCODE_ENCODER_H

#include "toon/columns.h"
#include "toon/encode/replay.h"
#include "toon/encode/survey.h"
#include "toon/encode/writer.h"

struct encoder {
    struct json_reader reader;
    struct toon_writer writer;
    struct survey whole;
    struct survey part; /* of the small container being written, beyond the horizon */
    uint64_t part_start, part_end;
    struct columns columns;
    struct replay replay;
    struct key passing_key; /* the last one read, in an object of too many to remember */
    struct buffer passing_text;
};

/* Where a value stands. Padded to a word, or the compiler passes it through memory and stalls. */
struct spot {
    _Alignas(8) uint16_t depth; /* the containers around it */
    uint16_t level;             /* the indentation of its line */
    uint8_t way;                /* see key_way */
    bool skimmed;               /* it is an item of an array whose note says so */
};

/* The second pass found what the first did not. */
bool encoder_input_changed(struct encoder *encoder);

bool encode_traced_scalar(struct encoder *encoder, char first);

/* Writes the scalar that comes next. `first` is what json_peek gave. */
ALWAYS_INLINE bool encode_scalar(struct encoder *encoder, char first)
{
    if (UNLIKELY(encoder->replay.stencil.tracing))
        return encode_traced_scalar(encoder, first);
    struct event value;
    if (!json_read_scalar(&encoder->reader, first, &value))
        return false;
    write_scalar(&encoder->writer, value);
    return true;
}

/* Writes the surveyed input, which comes next, under `name` if that is not NULL. */
bool encode_document(struct encoder *encoder, const struct note *sequence, bool as_array,
                     const struct key *name);

/* Writes `{a,b{c}}:` from the row that comes next, and leaves that row to be read again. */
bool encode_field_list(struct encoder *encoder, size_t depth);

/* Writes the cells of the row that comes next. */
bool encode_row(struct encoder *encoder, bool shuffled, size_t depth);

#endif
