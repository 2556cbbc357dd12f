/* What a fact is: title, summary, source, tags and relevance_score. fact-table(5) is the manual. */
#ifndef FACTS_FACT_H
#define FACTS_FACT_H

#include "schema/schema.h"

enum { FACT_MAX_BYTES = 64 << 10 }; /* as compact JSON */

#define FACTS_KEY "facts" /* of their array */

/* In the order of a table's columns, and of the schema's properties. */
enum fact_field { FACT_TITLE, FACT_SUMMARY, FACT_SOURCE, FACT_TAGS, FACT_SCORE, FACT_FIELDS };
extern const char *const fact_field_names[FACT_FIELDS];

/* One fact, and an array of them. What they hold is normalised. */
extern const struct schema fact_schema, facts_schema;

/* Checks a typed value against the schema, and normalises it: text is trimmed, an empty or absent
 * source becomes "unknown", tags become an array of strings, the score is canonical, and the
 * five fields come first, followed by any others as they were.
 *
 * Otherwise it returns false with a reason in `fault`, which is already begun: TOON_EINPUT if it
 * is not a fact, TOON_ELIMIT if it is too large, or TOON_ENOMEM. */
bool fact_normalise(struct tree *tree, struct node *fact, struct toon_error *fault);

/* NULL if `record` is not an object or lacks the field. */
const struct node *fact_get(const struct node *record, enum fact_field field);

/* The score of a normalised fact. */
double fact_score(struct tree *tree, const struct node *fact);

#endif
