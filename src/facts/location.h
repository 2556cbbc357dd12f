/* Finding the store for a directory. toon-facts(7) gives the rule. */
#ifndef FACTS_LOCATION_H
#define FACTS_LOCATION_H

#include <limits.h>

#include "toon.h"

#define STORE_FOLDER ".knowledge-db"
#define STORE_IN_GIT "knowledge-db" /* in the repository's own folder */
#define STORE_ENTRIES "entries.jsonl"
#define STORE_TIMELINE "timeline.txt"

struct store_location {
    char folder[PATH_MAX], entries[PATH_MAX], timeline[PATH_MAX]; /* none need exist yet */
    char project[PATH_MAX]; /* if `folder` is a new store inside a project, that project's store */
};

/* `named` is the user's directory; NULL or "" is the current one. Finding no store is a
 * TOON_EINPUT. It creates nothing. */
bool store_locate(const char *named, struct store_location *store, struct toon_error *error);

#endif
