/* Which lines are a table's rows, and reading them in turn. */
#ifndef REPLY_ROWS_H
#define REPLY_ROWS_H

#include "reply/reader.h"

enum table_form {
    TABLE_TOON,
    TABLE_HEADLESS, /* rows alone, or under a line of names */
    TABLE_MARKED,   /* plain cells between pipes, opened by a grammar's mark */
    TABLE_MARKDOWN,
};

/* Zeroed, with `next` at the table's first line, it is at the start. */
struct row_cursor {
    const struct text_line *line, *next;     /* the row's first line, and the one after its last */
    size_t rows;                             /* so far, with this one */
    const struct text_line *ragged, *parted; /* the first rows to be misplaced in each way */
    struct buffer joined;                    /* for the caller to free */
};

struct reply_table {
    enum table_form form;
    struct heading heading;
    const struct text_line *head, *first, *limit; /* the header, and where rows may stand */
    struct nesting nesting;
    struct node columns; /* an object with a null for each cell */
    size_t width;
    char delimiter;
    bool edged; /* rows have a pipe at each end */

    /* Set by a grammar whose columns have types, which tell a row from prose and place surplus
     * cells. `fit` gets at least `width` cells, and leaves just that many or a fault. `read_cells`
     * gets each row of reader->row, faulty or not, and may take more lines. */
    bool (*fit)(const struct reply_table *table, struct row *row);
    void (*read_cells)(struct reader *reader, const struct reply_table *table,
                       struct row_cursor *cursor, struct node *cells);
    void *context;

    /* What the survey finds. */
    const struct text_line *end;
    size_t row_lines;
    enum spacing spacing;
    bool has_comments, bulleted;
};

/* What a caller knows of its own tables, beyond a schema. */
struct reply_grammar {
    /* Whether one starts at reader->at. Then the table is filled in, up to its survey. */
    bool (*opens)(void *context, struct reader *reader, struct reply_table *table);
    /* Whether the last value of a reply with no final newline was surely cut. */
    bool (*is_never_whole)(struct span value);
    void *context;
};

struct reply_table table_at(const struct reader *reader, const struct text_line *line,
                            enum table_form form);

/* Finds the rows' delimiter and their end. */
void table_survey(struct reply_table *table, struct row *row);

/* Splits a line, less a bullet and the pipes at its edges. */
bool table_split(const struct reply_table *table, struct span text, struct row *row);

/* As table_split, and brings the cells to the table's width. */
bool table_fit(const struct reply_table *table, struct span text, struct row *row);

/* False after the last row. A row that cannot be read has a fault. */
bool table_next_row(const struct reply_table *table, struct row_cursor *cursor, struct row *row);

/* Whether the reply seems to stop short inside the row's last cell. */
bool table_row_seems_cut(const struct reply_table *table, const struct row_cursor *cursor,
                         const struct row *row);

/* Notes what differs from TOON in the layout, after the last row. */
void table_note_layout(struct reader *reader, const struct reply_table *table,
                       const struct row_cursor *cursor);

/* Whether a line outside any table has the delimiters of such a row, and is no sentence. */
bool line_has_shape(const struct text_line *line, struct row_shape shape);

/* The length of `- `, `* ` or `12. ` at the start of the text. */
size_t bullet_length(struct span text);

/* Without emphasis, or a remark such as `tags[]` and `score (0-1)`. */
struct span column_name(struct span cell);

/* Without the ** around all of a Markdown cell, or its backticks. */
struct span without_emphasis(struct row *row, struct span text, bool code_too);

/* Notes the header, if there is one, against the rows that were `found`. Fails if none is left of
 * them, and then leaves the sample in the array, to tell what it was about. */
bool finish_array(struct reader *reader, const struct text_line *line,
                  const struct heading *heading, size_t found, struct node sample,
                  struct node *array);

/* For survey.c and rows.c. Prose has commas too, but with a space after them. */
size_t count_delimiters(const struct reply_table *table, struct span text, bool spaced_too);
bool is_under_head(const struct reply_table *table, const struct text_line *line);
bool is_table_comment(const struct reply_table *table, const struct text_line *line);

/* The line after the one that closes a quoted cell which this line leaves open; else NULL. */
const struct text_line *past_open_quote(const struct reply_table *table,
                                        const struct text_line *line);

/* A line is read again at most this often, which keeps the time linear. */
enum { MOST_JOINED_LINES = 12 };

#endif
