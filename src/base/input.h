/* Slides the window over its source. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include "base/window.h"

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

/* Goes to an offset that was seen before. Beyond the window, the source must be able to seek. */
bool input_seek(struct input *input, uint64_t offset);

/* Seeks for a second pass over a source that was read to its end without fault. UTF-8 is not
 * validated again, so the window may end inside a character, and lines are not counted. */
bool input_reread(struct input *input, uint64_t offset);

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
