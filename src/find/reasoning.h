/* A model's reasoning, whichever tags mark it. */
#ifndef FIND_REASONING_H
#define FIND_REASONING_H

#include "base/buffer.h"

/* What stands in place of each byte that was erased, other than a newline. */
#define ERASED '\f'

/* Erases it with its tags. Returns the number of its first line, or 0 if there is none.
 * `*unclosed` tells whether the text stops inside it. */
uint32_t reasoning_erase(struct buffer *text, bool *unclosed);

#endif
