/* The input as a document's units, in memory that does not grow with it. */
#ifndef FIT_READER_H
#define FIT_READER_H

#include "fit/clean.h"
#include "fit/segment.h"

struct fit_reader {
    struct document *document;
    struct cleaner cleaner;
    struct buffer text, survivors; /* what the units point into */
    struct line_splitter splitter;
    struct blocks blocks;
    size_t window, most_units, most_values, surviving_bytes;
    bool has_thinned;
};

enum { LONGEST_TOKEN = 128 }; /* bytes */

/* Reads a window, which holds any text that fits the budget. `text` is then all of the input if the
 * cleaner has ended. It needs closing whether or not this succeeds. */
bool fit_reader_open(struct fit_reader *reader, struct document *document,
                     struct toon_source source);
void fit_reader_close(struct fit_reader *reader);

/* JSON past the window stays text. */
bool fit_reader_find_json(struct fit_reader *reader);
bool fit_reader_has_only_json(const struct fit_reader *reader);

/* Adds the lines and that JSON to the document, and reads the rest of the input. */
bool fit_reader_segment(struct fit_reader *reader);

#endif
