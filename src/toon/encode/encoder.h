/* The state of the encoder's second pass, shared by containers.c and rows.c. */
#ifndef TOON_ENCODE_ENCODER_H
#define TOON_ENCODE_ENCODER_H

#include "toon/columns.h"
#include "toon/encode/survey.h"
#include "toon/encode/writer.h"

struct encoder {
    struct json_reader reader;
    struct toon_writer writer;
    struct survey whole;
    struct survey part; /* of the small container being written, beyond the horizon */
    uint64_t part_start, part_end;
    struct columns columns;
};

/* Where a value stands. Padded to a word, or the compiler passes it through memory and stalls. */
struct spot {
    _Alignas(8) uint16_t depth; /* the containers around it */
    uint16_t level;             /* the indentation of its line */
    uint8_t way;                /* see key_way */
};

/* The second pass found what the first did not. */
bool encoder_input_changed(struct encoder *encoder);

/* Writes the surveyed input, which comes next, under `name` if that is not NULL. */
bool encode_document(struct encoder *encoder, const struct note *sequence, bool as_array,
                     const struct key *name);

/* Writes `{a,b{c}}:` from the row that comes next, and leaves that row to be read again. */
bool encode_field_list(struct encoder *encoder, size_t depth);

/* Writes the cells of the row that comes next. */
bool encode_row(struct encoder *encoder, bool shuffled, size_t depth);

#endif
