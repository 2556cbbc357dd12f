/* What may enter the store, and the form it takes there. Each call takes an error that is already
 * begun, and edits an array of facts in place. */
#ifndef FACTS_ADMIT_H
#define FACTS_ADMIT_H

#include <time.h>

#include "toon_cjson.h"

/* Drops what is not a fact, with a warning, and then what scores too low. It is a TOON_EINPUT if
 * there were records and none was a fact. */
bool admit_facts(cJSON *facts, double min_score, struct toon_listener listener,
                 struct toon_error *error);

/* Drops each fact with the title and summary of an entry, or of an earlier fact; see identity.h. */
bool admit_only_new(cJSON *facts, FILE *entries, struct toon_error *error);

/* Sets id, found_date, auto_extracted and any origin, whatever the facts held under those names. */
bool admit_stamp(cJSON *facts, const struct tm *now, const char *origin, struct toon_error *error);

#endif
