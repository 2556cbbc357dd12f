/* TOON's `key[N]{fields}:` and `key: value`, as loosely as models write them. */
#ifndef REPLY_HEADING_H
#define REPLY_HEADING_H

#include "reply/lines.h"

enum heading_kind { HEADING_NONE, HEADING_FIELD, HEADING_ARRAY, HEADING_TABLE };

struct heading {
    enum heading_kind kind;
    struct span key, fields; /* as written; the fields without their braces */
    struct span value;       /* what follows the colon */
    size_t count;
    size_t width;   /* of a row, by the fields */
    char delimiter; /* of the fields, or else of the brackets */
    bool counted;   /* false for `[N]` */
    bool keyed, dashed;
    bool loose; /* TOON would refuse it for more than its count */
};

struct heading heading_of(const struct reply_line *line);

/* Where a first row starts, if the text has one on its header's line; else NULL. */
const char *heading_find_first_row(struct span text);

/* Notes what is loose in it, and a count other than `found`. */
void heading_note(const struct reply *reply, const struct reply_line *line,
                  const struct heading *heading, size_t found);

static inline bool line_is_item(const struct reply_line *line)
{
    return span_starts(line->text, "- ") || span_is(line->text, "-");
}

/* Just past the quote that closes the string at `quote`, or NULL. */
const char *past_string(const char *quote, const char *end);

#endif
