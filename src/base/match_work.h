/* A limit on the work of PCRE2's matches. Its own starts again at each place in the text, and
 * misses the scans of a run, so a pattern could still take the square of a text's length. */
#ifndef BASE_MATCH_WORK_H
#define BASE_MATCH_WORK_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct match_work {
    uint64_t left;
    size_t position; /* in the text */
};

/* A callout whose context is a match_work. Work is the distance moved, and one more. */
static inline int match_work_spend(pcre2_callout_block *block, void *context)
{
    struct match_work *const work = context;
    const size_t from = work->position, to = block->current_position;
    const uint64_t cost = 1 + (uint64_t)(to > from ? to - from : from - to);
    if (cost > work->left)
        return PCRE2_ERROR_CALLOUT;
    work->left -= cost;
    work->position = to;
    return 0;
}

#endif
