/* Plain decoding, with advice on the option that the input seems to need. */
#ifndef CLI_ADVICE_H
#define CLI_ADVICE_H

#include "cli/filter.h"

void decode_plain(struct filter *filter, const struct toon_decode_options *options);

#endif
