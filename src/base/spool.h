/* Makes a pipe rewindable by keeping what it has given: the start in memory, and the rest in an
 * unlinked file in TMPDIR. */
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include "base/buffer.h"

struct spool {
    struct toon_source pipe;
    struct toon_error *error;
    struct buffer start;
    int file; /* -1 until it is needed */
    bool drained;
    uint64_t length, offset;
};

/* Returns a source that can seek: `source` itself if it already can. */
struct toon_source spool_open(struct spool *spool, struct toon_source source,
                              struct toon_error *error);
void spool_close(struct spool *spool);

#endif
