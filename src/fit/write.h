/* The kept units as text, with a notice in each gap. */
#ifndef FIT_WRITE_H
#define FIT_WRITE_H

#include "fit/document.h"
#include "fit/losses.h"

struct writer {
    struct document *document;
    struct losses losses;
    bool is_verbatim; /* all is kept, so no time stamp goes and there is no notice to tell apart */
};

/* Appends a run of lines, and any JSON among them. */
void write_lines(struct writer *writer, struct run run, struct buffer *text);

/* Appends the JSON of a unit among the input's lines. */
void write_block(struct writer *writer, uint32_t index, struct buffer *text);

#endif
