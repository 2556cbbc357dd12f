/* One row's text as cells. */
#ifndef REPLY_CELLS_H
#define REPLY_CELLS_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/span.h"

/* Splitting stops this far past a row's width, which bounds memory and the search for a reading. */
enum { MAX_SURPLUS = 64 };

enum repair {
    REPAIR_JOINED = 1 << 0,
    REPAIR_BULLET = 1 << 1,
    REPAIR_EDGES = 1 << 2,
    REPAIR_SYNTAX = 1 << 3,
    REPAIR_QUOTES = 1 << 4,
    REPAIR_DELIMITER = 1 << 5,
    REPAIR_EMPHASIS = 1 << 6,
    REPAIR_LIST = 1 << 7,
};

enum cell_form {
    CELL_BARE,
    CELL_QUOTED,  /* a TOON string */
    CELL_WRAPPED, /* between quotes, but not escaped */
    CELL_ITEMS,   /* several cells that are one list */
};

struct cell {
    struct span raw; /* from delimiter to delimiter */
    enum cell_form form;
};

struct cell_syntax {
    char delimiter;
    bool quotes;        /* as in TOON */
    bool escaped_pipes; /* as in Markdown */
};

/* Zeroed, with an error, it is ready for use. */
struct row {
    struct cell *cells;
    size_t count, capacity;
    struct cell_syntax syntax;
    unsigned repairs;
    char fault[200];  /* why it cannot be read; empty if it can */
    bool quiet;       /* nobody will read the fault */
    bool keeps_paths; /* a quoted Windows path has no escapes */
    struct buffer value;
    struct toon_error *error;
};

void row_free(struct row *row);

/* Starts afresh. Fails when memory runs out or there are more than `most` cells. */
bool row_split(struct row *row, struct span text, struct cell_syntax syntax, size_t most);

void row_remove(struct row *row, size_t first, size_t count);

/* Makes one cell of `count`. */
void row_merge(struct row *row, size_t first, size_t count, enum cell_form form);

/* The blanks on either side of the delimiter that follows a cell. */
enum spacing { SPACING_NONE, SPACING_BEFORE, SPACING_AFTER, SPACING_BOTH };
enum spacing row_spacing(const struct row *row, size_t cell);

/* Whether the delimiter that follows a cell may be the comma of `1,200`. */
bool row_may_group_digits(const struct row *row, size_t cell);

/* Merges `count` cells into `wanted`, if the delimiters that are text show themselves: by spacing
 * other than `real`, by standing inside brackets or quotes, or by being doubled. */
bool row_absorb(struct row *row, size_t first, size_t count, size_t wanted, enum spacing real);

/* A cell's text, which lasts until the next call. Fails if it is uncertain. */
bool row_value(struct row *row, size_t cell, struct span *value);

/* Keeps the first fault, and returns false. */
PRINTF_LIKE(2, 3) bool row_fail(struct row *row, const char *format, ...);

static inline bool row_failed(const struct row *row)
{
    return row->fault[0] != '\0';
}

#endif
