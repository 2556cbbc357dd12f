/* TOON's `key[N]{fields}:` and `key: value`, as loosely as models write them. */
#ifndef FIND_HEADING_H
#define FIND_HEADING_H

#include "base/span.h"

enum heading_kind { HEADING_NONE, HEADING_FIELD, HEADING_ARRAY, HEADING_TABLE };

struct heading {
    enum heading_kind kind;
    uint32_t count;
    struct span key, fields; /* as written; the fields without their braces */
    struct span value;       /* what follows the colon */
    size_t width;            /* of a row, by the fields */
    char delimiter;          /* of the fields, or else of the brackets */
    bool counted;            /* false for `[N]` */
    bool keyed, dashed;
    bool glued;      /* no space follows the colon */
    bool old_syntax; /* `[#2]` or `[2,]`, as older libraries wrote */
    bool loose;      /* TOON would refuse it for more than its brackets */
};

/* For a line without its indentation. */
struct heading heading_of(struct span text);

/* Whether its colon is that of a URL or a time of day. */
bool heading_is_address(const struct heading *heading);

/* Where a first row starts, if the text has one on its header's line; else NULL. */
const char *heading_find_first_row(struct span text);

/* Just past the quote that closes the string at `quote`, or NULL. */
const char *past_string(const char *quote, const char *end);

#endif
