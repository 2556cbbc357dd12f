/* Reading any bytes as UTF-8 text without a terminal's control sequences. */
#ifndef FIT_CLEAN_H
#define FIT_CLEAN_H

#include "base/buffer.h"
#include "base/span.h"

/* Set the source, and zero the rest. The caller frees `raw`. */
struct cleaner {
    struct toon_source source;
    struct buffer raw; /* read, and not yet cleaned */
    uint64_t bytes_read;
    uint64_t ill_formed;      /* bytes that became U+FFFD */
    uint64_t spelled_colours; /* that were dropped */
    bool changed, ended;
    bool binary; /* such data is only counted */
};

/* Appends to `text` until it has `length` bytes or the source ends. */
bool cleaner_read(struct cleaner *cleaner, struct buffer *text, size_t length,
                  struct toon_error *error);

/* Such as `^[[31m`, as programs spell a code that they would not pass on. It may be meant as text,
 * so this is for input over the budget. */
void cleaner_drop_spelled_colour(struct cleaner *cleaner, struct buffer *text);

/* The length of the control sequence that starts the text, or 0. */
size_t control_sequence_length(struct span text);

#endif
