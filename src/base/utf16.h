/* A source that turns UTF-16 with a byte-order mark into UTF-8, and passes anything else on. */
#ifndef BASE_UTF16_H
#define BASE_UTF16_H

#include "toon.h"

struct utf16_source {
    struct toon_source raw;
    bool converting, big_endian, drained;
    uint16_t high_surrogate; /* waiting for its other half; 0 if none is */
    uint16_t ready_start, ready_end;
    char ready[6200];
};

/* Reads two bytes to decide. Ill-formed UTF-16 comes out as ill-formed UTF-8, for the reader to
 * refuse with its place. */
bool utf16_open(struct utf16_source *utf16, struct toon_source *source, struct toon_error *error);

#endif
