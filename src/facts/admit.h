/* What may enter the store, and the form it takes there. Each call edits an array of facts in
 * place. */
#ifndef FACTS_ADMIT_H
#define FACTS_ADMIT_H

#include <time.h>

#include "tree/tree.h"

/* Drops what is not a fact, with a warning, and then what scores too low. It is a TOON_EINPUT if
 * there were records and none was a fact. */
bool admit_facts(struct tree *tree, struct node *facts, double min_score,
                 struct toon_listener listener);

/* Drops each fact with the title and summary of an entry, or of an earlier fact; see identity.h. */
bool admit_only_new(struct tree *tree, struct node *facts, FILE *entries);

struct stamp {
    struct tm time;
    struct span origin; /* may be empty */
    bool keeps_own;     /* what a fact already has under one of the names stays */
};

/* Sets id, found_date, auto_extracted and any origin. */
bool admit_stamp(struct tree *tree, struct node *facts, const struct stamp *stamp);

#endif
