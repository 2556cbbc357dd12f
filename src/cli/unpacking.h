/* Packed TOON in toon-decode and toon-validate. A `limit` of 0 is the usual one. */
#ifndef CLI_UNPACKING_H
#define CLI_UNPACKING_H

#include "cli/filter.h"

/* Reads optarg, in MiB, and exits if it is no limit. */
uint64_t option_unpack_limit(void);

/* Writes JSON in options->layout, as toon_decode would. */
void decode_packed(struct filter *filter, const struct toon_decode_options *options,
                   uint64_t limit);

/* Tells the listener of the error, as toon_validate does. */
void validate_packed(struct toon_source source, const struct toon_decode_options *options,
                     uint64_t limit, struct toon_error *error);

#endif
