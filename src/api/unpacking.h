/* What toon-decode --unpack and toon_unpack share. */
#ifndef API_UNPACKING_H
#define API_UNPACKING_H

#include "api/option.h"

/* Fills in a uint64_t: the limit in bytes. */
extern const struct option_row unpacking_options[];

/* Writes JSON as toon_decode would. A `limit` of 0 is the usual one. */
void unpack_to_json(struct toon_source packed, struct toon_sink json,
                    const struct toon_decode_options *options, uint64_t limit,
                    struct toon_error *error);

#endif
