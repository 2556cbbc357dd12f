/* Finding the table in a model's reply, and mending what is certain. toon-replies(7) is the manual.
 * Each call takes an error that is already begun. */
#ifndef REPLY_REPLY_H
#define REPLY_REPLY_H

#include "base/buffer.h"
#include "toon_cjson.h"

enum { REPLY_MAX_BYTES = 8 << 20 };

enum reply_finding {
    REPLY_RECODED, /* only the line ends or the encoding differed */
    REPLY_MENDED,
    REPLY_DROPPED,
};

struct reply_listener {
    void (*notice)(void *context, enum reply_finding kind, const struct toon_error *finding);
    void *context;
};

/* Appends the reply's TOON, mended, with each line at its number in the reply. What is wrong
 * outside tables and counts is left for the decoder to refuse. *indent is the spaces a level, or
 * 0 to have them found. */
bool reply_mend(struct toon_source source, uint8_t *indent, struct reply_listener listener,
                struct buffer *toon, struct toon_error *error);

enum column_kind {
    COLUMN_LABEL,    /* required text */
    COLUMN_PROSE,    /* required text, which a line with no delimiter continues */
    COLUMN_ANCHOR,   /* text, usually one of the rules' anchors */
    COLUMN_LIST,     /* items between commas */
    COLUMN_FRACTION, /* a required number from 0 to 1 */
};

struct reply_column {
    const char *name;
    enum column_kind kind;
    const char *aliases; /* other names, between spaces */
};

struct reply_rules {
    const char *key;     /* a table under this key beats those under others */
    const char *mark;    /* the line that opens a table of plain cells between pipes */
    const char *anchors; /* between spaces */
    const struct reply_column *columns; /* in the order of a table with no header */
    uint8_t column_count;
    bool (*check)(cJSON *record, struct toon_error *reason); /* false drops the row */
};

/* The rows of the last table that has the rules' columns, as an array of objects, or NULL. */
cJSON *reply_read_records(struct toon_source source, const struct reply_rules *rules,
                          struct reply_listener listener, struct toon_error *error);

#endif
