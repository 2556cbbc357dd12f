/* The filters' --reply, --require and --facts. */
#ifndef CLI_REPLIES_H
#define CLI_REPLIES_H

#include "cli/filter.h"
#include "facts/table.h"

struct reply_settings {
    bool mend, facts;
    const char *required; /* field names between commas, or NULL */
};

/* Reads optarg as the value of --require, and exits if it is not one. */
const char *option_required_fields(void);

/* Writes JSON in options->layout, as toon_decode would. */
void decode_reply(struct filter *filter, const struct toon_decode_options *options,
                  const struct reply_settings *settings);

/* Writes JSON facts as the fact table, with no final newline. */
void encode_facts(struct filter *filter, bool slurp, struct fact_table_options options);

/* As toon_validate, where whatever --facts would mend or drop is an error. */
void validate_facts(struct toon_source source, struct toon_listener listener,
                    struct toon_error *error);

#endif
