/* What the steps of reading share: the reply's lines, and the candidate that is being read. */
#ifndef REPLY_READER_H
#define REPLY_READER_H

#include "find/lines.h"
#include "reply/cells.h"
#include "reply/options.h"
#include "reply/report.h"
#include "schema/coerce.h"

/* The surest sign that a candidate is data. */
enum content {
    HOLDS_MENTION, /* a header with no count and no rows */
    HOLDS_FIELDS,
    HOLDS_ARRAY, /* on one line */
    HOLDS_TABLE, /* or a list */
};

/* What a row of a candidate's last table looks like. */
struct row_shape {
    size_t width;
    char delimiter;
    enum spacing spacing;
    bool open_ended; /* neither indentation nor a count shows where the rows end */
};

/* A part of the reply that may be the answer. */
struct candidate {
    const struct text_line *first, *end;
    struct node value; /* as written; after a fault, only enough to tell what it is about */
    struct node columns;
    struct span key;  /* of its first array */
    struct span rest; /* of the line on which its JSON ends */
    enum content content;
    struct row_shape shape;
    bool headless, by_grammar, in_prose, bulleted;
    bool ends_in_drop;
    const struct text_line *follower; /* of its last WRITTEN_FOLLOWED value, or NULL */
    struct reply_report report;
    const struct text_line *fault_line; /* NULL unless it cannot be used */
    char fault[200];
};

struct reader {
    const struct reply_options *options;
    struct tree *tree;
    struct text_lines lines;
    const struct text_line *at;        /* the first line that is not read yet */
    const struct text_line *unclaimed; /* the first line after the last candidate */
    const struct text_line *past_comments;
    const struct text_line *heading_line; /* and its heading */
    struct heading heading;
    struct candidate found;
    struct row row;
    uint64_t allowance;     /* values that tables may still make */
    uint16_t depth, arrays; /* that are open; the second counts only arrays */
    bool stops_short;       /* the reply ends inside what was read last */
    bool capital_keys;      /* going by the last header at the margin */
};

/* Where a value's lines stand: further in than `margin` if they are its own for sure, and at least
 * at `floor` if they may be. */
struct nesting {
    uint32_t margin, floor;
};

PRINTF_LIKE(4, 5)
void reader_note(struct reader *reader, enum note_kind kind, const struct text_line *line,
                 const char *format, ...);

/* Returns whether more reasons would be listed. */
bool reader_drop(struct reader *reader, const struct text_line *line, const char *lost,
                 const char *reason);

/* Notes what is loose in a header, and a count other than `found`, once its lines are read. */
void reader_note_heading(struct reader *reader, const struct text_line *line,
                         const struct heading *heading, size_t found);

/* Notes the repairs of reader->row. */
void reader_note_repairs(struct reader *reader, const struct text_line *line);

/* Gives the candidate its first fault, and returns false. */
PRINTF_LIKE(3, 4)
bool reader_fail(struct reader *reader, const struct text_line *line, const char *format, ...);
bool reader_fail_depth(struct reader *reader, const struct text_line *line);

/* Turns the fault into the reason for a drop. */
void reader_drop_faulty(struct reader *reader, const struct text_line *line, const char *lost);

/* Whether the reply ends on this line, in a fence that it leaves open. */
static inline bool line_is_cut(const struct text_line *line)
{
    return line->unended && line->enclosure != OUTSIDE_FENCE;
}

static inline bool reader_has_comment_after(const struct reader *reader,
                                            const struct text_line *line)
{
    return line + 1 < reader->lines.end && line_is_comment(line + 1);
}

static inline void reader_holds(struct reader *reader, enum content content)
{
    reader->found.content = content > reader->found.content ? content : reader->found.content;
}

/* Whether the schema asks for a dictionary at the root. */
bool reader_takes_any_key(const struct reader *reader);

/* The next line that is no comment, or NULL at a fence or the end. It is not taken. */
const struct text_line *reader_peek(struct reader *reader);

/* It lasts until the next call. */
const struct heading *heading_on(struct reader *reader, const struct text_line *line);

/* Whether the line, which may be NULL, is further in than `margin`, and no prose after a blank. */
bool is_inside(const struct text_line *line, uint32_t margin);

/* Takes the lines that stand further in than `margin`. */
void reader_skip(struct reader *reader, uint32_t margin);

/* A cell of reader->row as written, or false with the row's fault. */
bool reader_cell(struct reader *reader, size_t cell, struct node *value);

/* A key as it is written, in quotes or not. NULL after a fault. */
struct name *reader_key(struct reader *reader, const struct text_line *line, struct span text);

/* Fails if a key is repeated, unless the options are lenient. */
bool reader_close_object(struct reader *reader, const struct text_line *line, struct node *object);

/* All of a line's `text` as one value, as written, or false with the candidate's fault. */
bool read_scalar(struct reader *reader, const struct text_line *line, struct span text,
                 struct node *value);

/* Each starts with reader->at after the line that it is given, and leaves it after the value. */
bool read_field_value(struct reader *reader, const struct text_line *line,
                      const struct heading *heading, struct nesting nesting, struct node *value);
bool read_member(struct reader *reader, const struct text_line *line, const struct heading *heading,
                 struct nesting nesting, struct node *object);
bool read_fields(struct reader *reader, uint32_t margin, struct node *object);
bool read_array(struct reader *reader, const struct text_line *line, const struct heading *heading,
                struct nesting nesting, struct node *array);
bool read_list(struct reader *reader, const struct text_line *line, const struct heading *heading,
               struct nesting nesting, struct node *array);
bool read_toon_table(struct reader *reader, const struct text_line *line,
                     const struct heading *heading, struct nesting nesting, struct node *table);

/* Whether the next lines are the items of a list under this one. */
bool list_follows(struct reader *reader, struct nesting nesting);

/* Each reads a candidate into reader->found, if one of its kind starts at reader->at. */
bool find_toon(struct reader *reader);
bool find_table(struct reader *reader);
bool find_json(struct reader *reader, bool after_prose);

#endif
