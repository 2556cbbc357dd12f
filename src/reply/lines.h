/* A reply as lines, and what is said about them. */
#ifndef REPLY_LINES_H
#define REPLY_LINES_H

#include "base/error.h"
#include "base/span.h"
#include "reply/reply.h"

struct reply_line {
    struct span text; /* not empty, without its indentation; padded */
    uint32_t number, column;
    uint32_t indent;   /* with four for a tab */
    uint32_t comments; /* how many lines in a row start with #, from this one on */
    bool after_blank;
    bool is_fence, in_fence;
    bool unended; /* the reply stops on this line, with no newline */
};

/* Blank lines and a model's thinking are not among the lines. */
struct reply {
    struct buffer bytes;
    struct reply_line *lines, *end;
    uint32_t first_carriage_return, first_thought; /* line numbers, or 0 */
    struct reply_listener listener;
    struct toon_error *error;
};

/* It needs closing whether or not this succeeds. */
bool reply_open(struct reply *reply, struct toon_source source, struct reply_listener listener,
                struct toon_error *error);
void reply_close(struct reply *reply);

PRINTF_LIKE(3, 4)
void reply_note(const struct reply *reply, const struct reply_line *line, const char *format, ...);
void reply_drop(const struct reply *reply, const struct reply_line *line, const char *reason);

/* Notes what stands before `first` and from `end` on. */
void reply_note_before(const struct reply *reply, const struct reply_line *first);
void reply_note_after(const struct reply *reply, const struct reply_line *end);

/* These record an error and return false. The second says what the reply holds instead. */
PRINTF_LIKE(3, 4)
bool reply_refuse(const struct reply *reply, const struct reply_line *line, const char *format,
                  ...);
bool reply_refuse_tableless(const struct reply *reply);

/* Whether the line opens JSON, given that it is not a header. */
bool line_opens_json(const struct reply_line *line);

bool text_ends_sentence(struct span text);

static inline bool byte_is_among(char byte, const char *bytes)
{
    while (*bytes && *bytes != byte)
        bytes++;
    return *bytes;
}

/* Without any of `bytes` at either end. */
struct span text_strip(struct span text, const char *bytes);

#endif
