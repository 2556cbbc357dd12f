/* toon-encode's and toon-validate's --facts. */
#ifndef CLI_FACT_FILTERS_H
#define CLI_FACT_FILTERS_H

#include "cli/filter.h"
#include "facts/table.h"

/* Writes JSON facts as the fact table, with no final newline. */
void encode_facts(struct filter *filter, bool slurp, struct fact_table_options options);

/* As toon_validate, where whatever --facts would mend or drop is an error. */
void validate_facts(struct toon_source source, struct toon_listener listener,
                    struct toon_error *error);

#endif
