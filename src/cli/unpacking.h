/* toon-decode --unpack. */
#ifndef CLI_UNPACKING_H
#define CLI_UNPACKING_H

#include "cli/filter.h"

/* Writes JSON in options->layout, as toon_decode would. */
void decode_packed(struct filter *filter, const struct toon_decode_options *options);

#endif
