/* Text that is set aside must be shown to belong to no value. A quote, a bracket or a closing fence
 * shows where a value ends. Otherwise the value is marked, and its schema must show it. */
#ifndef REPLY_ASIDE_H
#define REPLY_ASIDE_H

#include "reply/reader.h"

/* For a value that was just read, and ends the line. */
void aside_end_line(struct reader *reader, const struct text_line *line, bool comment_follows,
                    struct node *value);

/* Marks the last value in `value`, since `line` comes next and is not read as data. */
void aside_follows(struct reader *reader, const struct text_line *line, struct node *value);

/* The same for whatever follows the candidate that was just read. */
void aside_end_candidate(struct reader *reader);

/* Records that lines are data, though they may start as comments do. */
void aside_take(struct reader *reader, const struct text_line *first, const struct text_line *end);

/* Drops and names the lines in and around the answer that may be values themselves. */
void aside_name_losses(struct reader *reader);

#endif
