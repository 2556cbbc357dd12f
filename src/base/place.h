/* Naming a place in the input: its line, its column and the text around it. Readers count
 * nothing as they go; lines are counted a window at a time, and when an error asks. */
#ifndef BASE_PLACE_H
#define BASE_PLACE_H

#include "base/window.h"

enum { EXCERPT_BEFORE = 60 };

/* Each records a TOON_EINPUT, or a TOON_ELIMIT, in input->error and returns false. */
PRINTF_LIKE(3, 4) bool place_fail(struct input *input, const char *at, const char *format, ...);
PRINTF_LIKE(3, 4)
bool place_fail_at_bookmark(struct input *input, struct bookmark *mark, const char *format, ...);
bool place_too_long(struct input *input, const char *at);
bool place_too_deep(struct input *input, const char *at);

void place_warn(struct input *input, const char *at, const struct toon_listener *listener,
                const char *reason);

/* Gives `finding` the place of `at`, or none if a seek has lost count of the lines. */
void place_describe(struct input *input, const char *at, struct toon_error *finding);

/* The window calls this before it drops its first bytes. */
void place_forget(struct input *input, size_t dropped);

#endif
