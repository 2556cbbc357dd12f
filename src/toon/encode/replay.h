/* Items that fit one pattern of a stencil come out alike, but for their scalars. So the TOON
 * between the scalars of the first is kept, and written again for the others. */
#ifndef TOON_ENCODE_REPLAY_H
#define TOON_ENCODE_REPLAY_H

#include "json/stencil.h"
#include "toon/encode/writer.h"

/* Zeroed is empty. */
struct replay {
    struct stencil stencil;
    struct replay_store *store;
    uint64_t item_start; /* in the output */
};

/* While the stencil is tracing: where a scalar was read, and where it was written. */
void replay_mark(struct replay *replay, struct stencil_mark read, struct stencil_mark written);

/* For after each item or row of a long array. Writes those that follow and are like an earlier
 * one, and returns how many. `array` is as for stencil_attend. */
uint64_t replay_items(struct replay *replay, struct json_reader *reader, struct toon_writer *writer,
                      uint64_t array);
void replay_free(struct replay *replay);

#endif
