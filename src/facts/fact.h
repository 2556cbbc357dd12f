/* The fact schema: title, summary, source, tags and relevance_score. fact-table(5) is the manual.
 */
#ifndef FACTS_FACT_H
#define FACTS_FACT_H

#include "toon_cjson.h"

enum { FACT_MAX_BYTES = 64 << 10 }; /* as compact JSON */

#define FACTS_KEY "facts" /* of their array */

/* In the order of a table's columns. */
enum fact_field { FACT_TITLE, FACT_SUMMARY, FACT_SOURCE, FACT_TAGS, FACT_SCORE, FACT_FIELDS };
extern const char *const fact_field_names[FACT_FIELDS];

/* Checks an object from tree/, with numbers of either kind, and normalises it in place: text is
 * trimmed, an empty or absent source becomes "unknown", tags become an array of strings, and the
 * five fields come first, followed by any others as they were.
 *
 * Otherwise it returns false with a reason in `error`, which is already begun: TOON_EINPUT if it
 * is not a fact, TOON_ELIMIT if it is too large, or TOON_ENOMEM. The object may then be changed. */
bool fact_normalise(cJSON *fact, struct toon_error *error);

/* NULL if `record` is not an object or lacks the field. */
cJSON *fact_get(const cJSON *record, enum fact_field field);

/* The score of a normalised fact. */
double fact_score(const cJSON *fact);

#endif
