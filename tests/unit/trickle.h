/* A pipe that gives its bytes a few at a time, with interruptions. */
#ifndef TESTS_TRICKLE_H
#define TESTS_TRICKLE_H

#include <errno.h>
#include <string.h>

#include "toon.h"

struct trickle {
    const char *bytes;
    size_t length;
    size_t step; /* the most that one read gives */
    unsigned reads;
};

static inline ptrdiff_t trickle_read(void *context, char *bytes, size_t size)
{
    struct trickle *const trickle = context;
    if (trickle->reads++ % 3 == 1) {
        errno = EINTR;
        return -1;
    }
    size = size < trickle->step ? size : trickle->step;
    size = size < trickle->length ? size : trickle->length;
    if (size > 0) {
        memcpy(bytes, trickle->bytes, size);
        trickle->bytes += size;
        trickle->length -= size;
    }
    return (ptrdiff_t)size;
}

static inline struct toon_source trickle_source(struct trickle *trickle)
{
    return (struct toon_source){ trickle_read, NULL, trickle };
}

#endif
