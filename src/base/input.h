/* A window that slides over a source. What it shows, [at, end), is whole, valid UTF-8, followed
 * by a NUL and PADDING, so a scan needs no bounds check: it stops at the NUL, and refills. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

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
    bool malformed; /* a bad byte follows `end`, */
    bool ruined;    /* and a refill has reached it */

    bool counting; /* until a seek, `first` is the position of window[0] */
    struct position first, located;
    struct bookmark *bookmarks;
};

/* The window starts empty. It needs closing whether or not this succeeds. */
bool input_open(struct input *input, struct toon_source source, struct toon_error *error);
void input_close(struct input *input);

/* Shows more after `end`, keeping all from `at`; pointers into the window are then stale.
 * Returns false at the end of the source, and on any failure so far, which is in input->error. */
bool input_refill(struct input *input);

/* Refills until `count` bytes follow `at`, or there are no more. False only on failure. */
bool input_ensure(struct input *input, size_t count);

/* Passes a byte-order mark at `at`, if there is one. False only on failure. */
bool input_skip_bom(struct input *input);

static inline uint64_t input_offset_of(const struct input *input, const char *at)
{
    return input->origin + (uint64_t)(at - input->window);
}

static inline uint64_t input_offset(const struct input *input)
{
    return input_offset_of(input, input->at);
}

/* Goes to an offset that was seen before. Beyond the window, the source must be able to seek. */
bool input_seek(struct input *input, uint64_t offset);

/* Asks that what follows `at` stay in the window, as long as that is cheap, for seeks to come.
 * Returns what input_unpin takes. */
static inline uint64_t input_pin(struct input *input)
{
    const uint64_t outer = input->pinned;
    if (outer < input->origin || outer > input_offset(input))
        input->pinned = input_offset(input);
    return outer;
}

static inline void input_unpin(struct input *input, uint64_t outer)
{
    input->pinned = outer;
}

/* Bookmarks are removed in the opposite order to their adding. */
static inline void input_add_bookmark(struct input *input, struct bookmark *mark, const char *at)
{
    mark->offset = input_offset_of(input, at);
    mark->earlier = input->bookmarks;
    mark->saved = false;
    input->bookmarks = mark;
}

static inline void input_remove_bookmark(struct input *input, const struct bookmark *mark)
{
    input->bookmarks = mark->earlier;
}

#endif
