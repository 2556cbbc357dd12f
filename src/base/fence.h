/* Markdown's code fences. */
#ifndef BASE_FENCE_H
#define BASE_FENCE_H

#include "base/span.h"

enum { SHORTEST_FENCE = 3 };

static inline bool starts_with_fence(struct span text)
{
    return span_starts(text, "```") || span_starts(text, "~~~");
}

#endif
