/* --require: the result must be a table whose rows have certain fields. */
#ifndef REPLY_REQUIRE_H
#define REPLY_REQUIRE_H

#include "reply/report.h"
#include "tree/tree.h"

/* Returns `names`. It is a TOON_EOPTION unless they are names between commas. */
const char *requirement_checked(const char *names, struct toon_error *error);

/* Whether the root, or one of its fields, is such a table. With `key`, that field stands for the
 * root. With `mending`, a name in another case takes the required spelling, and is noted there.
 * NULL `names` require nothing. */
bool require_fields(struct tree *tree, const struct node *root, const char *key, const char *names,
                    struct reply_report *mending);

#endif
