/* The segmenters, which make units and give them parents. */
#ifndef FIT_SEGMENT_H
#define FIT_SEGMENT_H

#include "fit/document.h"

/* lines.c. Zeroed, it is at the start of a text. */
struct line_splitter {
    uint64_t lines;  /* that have ended */
    uint64_t before; /* the bytes of the next that are in units */
    bool in_piece, in_paragraph;
};

/* Takes units from the front of `text`, until the document has `most_units`. Unless the text is
 * `complete`, it leaves an end that may go on. The units point into the text. */
bool split_lines(struct document *document, struct line_splitter *splitter, struct span *text,
                 bool complete, size_t most_units);

/* headings.c. Gives roles and parents to a run of lines, with the help of the next two. */
void find_headings(struct run run);
void find_diffs(struct run run);
void find_tables(struct run run);

/* Whether the line names a change or the like by a hash, as its first or second word. */
bool starts_with_hash(struct span line);

/* Takes a cell and its delimiter from a table's row. A space stands for any run of them. */
struct span take_cell(struct span *row, char delimiter);

/* blocks.c. One JSON value, or several as an array, with lines to itself. */
struct json_block {
    struct span text;
    const struct node *value;
    const uint64_t *item_lines; /* as in a unit */
    uint64_t lines;
};

/* So that there are few, a block is at least this share of its text. */
enum { MOST_BLOCKS = 8 };

struct blocks {
    struct json_block found[MOST_BLOCKS];
    size_t count;
};

/* JSON with more than `most_values` in all stays text. */
bool find_blocks(struct tree *tree, struct span text, size_t most_values, struct blocks *blocks);

/* values.c. Splits the large values among the units, and theirs in turn. */
bool split_values(struct document *document);

#endif
