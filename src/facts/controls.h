/* Stored text may not drive a terminal, or start a line of its own in a prompt. */
#ifndef FACTS_CONTROLS_H
#define FACTS_CONTROLS_H

#include "base/buffer.h"

/* From `start` on, a space replaces each control character and Unicode line break. With
 * `keep_lines`, newlines stay. */
void controls_flatten(struct buffer *text, size_t start, bool keep_lines);

/* A sink for JSON that escapes the controls which JSON allows as they are: DEL and C1. Zeroed but
 * for `next`, it is ready. */
struct escaping_sink {
    struct toon_sink next;
    bool holds_lead; /* the first byte of a character that may be one */
};
struct toon_sink controls_escaping(struct escaping_sink *sink);

#endif
