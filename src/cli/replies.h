/* toon-decode --reply, --require and --facts. */
#ifndef CLI_REPLIES_H
#define CLI_REPLIES_H

#include "cli/filter.h"

struct reply_settings {
    bool mend, facts;
    const char *required; /* field names between commas, or NULL */
};

/* Writes JSON in options->layout, as toon_decode would. */
void decode_reply(struct filter *filter, const struct toon_decode_options *options,
                  const struct reply_settings *settings);

#endif
