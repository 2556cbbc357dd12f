/* A tree to TOON, through the encoder's writer. */
#ifndef TREE_WRITE_TOON_H
#define TREE_WRITE_TOON_H

#include "json/writer.h"
#include "toon/encode/writer.h"
#include "tree/tree.h"

/* The freedoms that decoders must accept, and the encoder never takes. */
enum style {
    STYLE_USUAL,
    STYLE_PIPES, /* an array of scalars with a delimiter of its own */
    STYLE_TABS,
    STYLE_JSON,  /* a string of the value's compact JSON, unquoted where that reads the same */
    STYLE_BLANK, /* a cell with nothing in it */
    STYLE_ROWS,  /* a table, whose rows are made as they are written */
};

/* Every row has the keys of the first, in its order, and lasts until the next is asked for. */
struct rows {
    const struct node *(*row)(const struct rows *rows, size_t index);
    char delimiter;
};

struct tree_writer {
    struct toon_writer toon;
    struct json_writer json;
    struct columns columns;
    char delimiter; /* of the document */
    bool plain;     /* chooses the tables as the encoder does; otherwise only STYLE_ROWS is one */
    /* Set this for exactly the encoder's text, which respells numbers and gives rows the first
     * one's order. Otherwise both are kept, and rows in different orders make no table. */
    bool normalises;
    struct buffer number;
    bool escapes; /* JSON is being written between quotes */
    uint64_t json_bytes;
};

/* It needs closing whether or not this succeeds, and must not move meanwhile. With a delimiter it
 * is `plain`; 0 leaves all choices to the styles. */
bool tree_writer_open(struct tree_writer *writer, struct toon_sink sink, char delimiter,
                      struct toon_error *error);
bool tree_writer_close(struct tree_writer *writer);

/* Writes a document, or after a newline a field or list item of one. Ends the line, and flushes. */
void tree_write(struct tree_writer *writer, const struct node *node, enum position_kind kind,
                size_t level);

/* The number of the first item that keeps a container from being a plain table, from 0, or its
 * length if it is one. */
uint32_t tree_table_fault(const struct node *container, bool in_any_order);

#endif
