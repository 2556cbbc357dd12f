/* Writing the fact table. fact-table(5) is the manual. */
#ifndef FACTS_TABLE_H
#define FACTS_TABLE_H

#include "tree/tree.h"

#define FACT_TABLE_MARK "# extracted_facts"

struct fact_table_options {
    bool wrap;                     /* align the columns, and continue long cells on further lines */
    bool truncate;                 /* cut long cells with "..." */
    struct toon_listener listener; /* hears of what the table cannot carry; may be zeroed */
};

/* Writes an array of facts, with no final newline. Records of any other shape give the cells they
 * have, with key_concepts for absent tags. `error` is already begun. */
bool fact_table_write(const struct node *facts, struct toon_sink sink,
                      const struct fact_table_options *options, struct toon_error *error);

#endif
