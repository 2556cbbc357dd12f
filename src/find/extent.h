/* Where a JSON value in a text ends, by its brackets and its alphabet. This does not check its
 * grammar. */
#ifndef FIND_EXTENT_H
#define FIND_EXTENT_H

#include "base/span.h"

struct extent {
    enum { EXTENT_CLOSED, EXTENT_OPEN, EXTENT_BROKEN } end; /* open: the text stops first */
    size_t length;                                          /* up to there */
    size_t values; /* about as many as it holds, with its keys and the lines of its strings */
};

/* For a text that starts with an array or an object. */
struct extent json_extent(struct span text);

#endif
