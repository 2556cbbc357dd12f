/* What is in view of a source. It shows [at, end), which is whole, valid UTF-8, followed by a NUL
 * and PADDING, so a scan needs no bounds check: it stops at the NUL, and refills. */
#ifndef BASE_WINDOW_H
#define BASE_WINDOW_H

#include "base/error.h"
#include "base/utf8.h"

struct position {
    uint64_t offset, line, column;
};

/* A place that an error may name after the window has left it. */
struct bookmark {
    uint64_t offset;
    struct bookmark *earlier;
    bool saved;
    uint8_t excerpt_length, caret;
    uint64_t line, column;
    char excerpt[sizeof((struct toon_error *)0)->excerpt];
};

struct input {
    const char *at, *end;
    char *window;
    uint64_t origin; /* the offset of window[0] in the source */
    uint64_t pinned; /* see input_pin */
    struct toon_error *error;

    struct toon_source source;
    size_t capacity, read_size;
    char unchecked[UTF8_MAX_BYTES]; /* read, but beyond `end` */
    uint8_t unchecked_count;
    uint64_t source_offset;
    bool drained;
    bool rereading; /* see input_reread */
    bool malformed; /* a bad byte follows `end`, */
    bool ruined;    /* and a refill has reached it */

    bool counting; /* until a seek, `first` is the position of window[0] */
    struct position first, located;
    struct bookmark *bookmarks;
};

static inline uint64_t input_offset_of(const struct input *input, const char *at)
{
    return input->origin + (uint64_t)(at - input->window);
}

static inline uint64_t input_offset(const struct input *input)
{
    return input_offset_of(input, input->at);
}

#endif
