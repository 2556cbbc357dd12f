/* Which lines are a table's rows, and reading them in turn. */
#ifndef REPLY_ROWS_H
#define REPLY_ROWS_H

#include "reply/cells.h"
#include "reply/heading.h"

enum table_form {
    TABLE_TOON,
    TABLE_HEADLESS, /* rows alone, or under a line of names */
    TABLE_MARKED,   /* opened by the rules' mark */
    TABLE_MARKDOWN,
};

struct reply_table {
    enum table_form form;
    struct heading heading;
    const struct reply_line *head, *first; /* the header, and where rows may start */
    size_t width;
    char delimiter;
    bool edged; /* rows have a pipe at each end */

    /* Set if the columns have types, which tell a row from prose and place surplus cells. `fit`
     * gets at least `width` cells, and leaves just that many or a fault. */
    bool (*fit)(const struct reply_table *table, struct row *row);
    const struct record_columns *columns;

    /* What the survey finds. */
    const struct reply_line *end;
    size_t row_lines;
    bool has_comments, bulleted;
};

/* Finds the rows' delimiter and their end, which is at most `limit`. */
void table_survey(struct reply_table *table, const struct reply_line *limit, struct row *row);

/* Splits a line, less a bullet and the pipes at its edges. */
bool table_split(const struct reply_table *table, struct span text, struct row *row);

/* As table_split, and brings the cells to the table's width. */
bool table_fit(const struct reply_table *table, struct span text, struct row *row);

/* Zeroed, with `next` at the table's first line, it is at the start. */
struct row_cursor {
    const struct reply_line *line, *next;     /* the row's first line, and the one after its last */
    size_t rows;                              /* so far, with this one */
    const struct reply_line *ragged, *parted; /* the first rows to be misplaced in each way */
    struct buffer joined;                     /* for the caller to free */
};

/* False after the last row. A row that cannot be read has a fault. */
bool table_next_row(const struct reply *reply, const struct reply_table *table,
                    struct row_cursor *cursor, struct row *row);

/* Whether the reply seems to stop short inside the row's last cell. */
bool table_row_seems_cut(const struct reply_table *table, const struct row_cursor *cursor,
                         const struct row *row);

/* Notes what differs from TOON in the header and the layout, after the last row. */
void table_note_layout(const struct reply *reply, const struct reply_table *table,
                       const struct row_cursor *cursor);

#endif
