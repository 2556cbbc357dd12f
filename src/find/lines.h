/* A model's text as lines, without its blank lines, its reasoning and the marks of block quotes. */
#ifndef FIND_LINES_H
#define FIND_LINES_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/fence.h"
#include "find/heading.h"

enum enclosure { OUTSIDE_FENCE, IN_FENCE, IN_CODE /* fenced as a programming language */ };

struct text_line {
    struct span text; /* not empty, without its indentation; padded */
    uint32_t number, column;
    uint32_t indent;   /* with four for a tab */
    uint8_t kind;      /* an enum heading_kind */
    uint8_t enclosure; /* an enum enclosure */
    bool is_fence;     /* or a tag around the answer */
    bool after_blank : 1;
    bool is_data : 1; /* for a reader to set: whatever it starts with, it was read */
    bool unended : 1; /* the text stops on this line, with no newline */
};

/* Zeroed is empty. A fence or a first row that shares a line is a line of its own. */
struct text_lines {
    struct text_line *first, *end;
    size_t capacity;
    size_t last_code_fence;                        /* its index, if there is one */
    uint32_t first_carriage_return, first_thought; /* line numbers, or 0 */
    bool in_open_fence, in_open_thought;           /* where the text stops */
};

/* The text is changed, and must outlive the lines. The caller frees `first`. */
bool lines_split(struct text_lines *lines, struct buffer *text, struct toon_error *error);

static inline bool line_is_item(const struct text_line *line)
{
    return span_starts(line->text, "- ") || span_is(line->text, "-");
}

static inline bool line_is_code_fence(const struct text_line *line)
{
    return line->is_fence && starts_with_fence(line->text);
}

static inline bool line_is_comment(const struct text_line *line)
{
    return line->text.text[0] == '#' && line->kind != HEADING_TABLE;
}

/* Whether it is the line of hyphens under the names of a Markdown table. */
static inline bool line_is_rule(const struct text_line *line)
{
    return span_strip(line->text, "|-+: \t").length == 0 && span_find(line->text, '-') &&
           line->text.length > 1;
}

#endif
