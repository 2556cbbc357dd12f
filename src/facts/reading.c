#include "facts/reading.h"

#include "facts/fact.h"
#include "facts/table.h"

cJSON *facts_read_reply(struct toon_source source, struct reply_listener listener,
                        struct toon_error *error)
{
    const struct reply_column columns[FACT_FIELDS] = {
        { fact_field_names[FACT_TITLE], COLUMN_LABEL, "" },
        { fact_field_names[FACT_SUMMARY], COLUMN_PROSE, "description" },
        { fact_field_names[FACT_SOURCE], COLUMN_ANCHOR, "" },
        { fact_field_names[FACT_TAGS], COLUMN_LIST, "tag keywords key_concepts" },
        { fact_field_names[FACT_SCORE], COLUMN_FRACTION, "score relevance" },
    };
    const struct reply_rules rules = { .key = "facts",
                                       .mark = FACT_TABLE_MARK,
                                       .anchors = "review commit web",
                                       .columns = columns,
                                       .column_count = FACT_FIELDS,
                                       .check = fact_normalise };
    return reply_read_records(source, &rules, listener, error);
}
