/* JSON Schema's regular expressions, which are ECMA-262's. */
#ifndef SCHEMA_PATTERN_H
#define SCHEMA_PATTERN_H

#include "schema/schema.h"

struct pattern {
    struct span source;
    const void *code;
};

/* It lives in the tree, and the source must too. NULL after an error. */
const struct pattern *pattern_compile(struct tree *tree, struct span source);

/* Whether it is found anywhere in the text. */
bool pattern_matches(const struct pattern *pattern, struct span text, struct schema_work *work);

/* For a member that is not among the properties: that of the first pattern that its name matches,
 * or else that of the others. */
const struct schema *schema_for_other(const struct schema *form, struct span name,
                                      struct schema_work *work);

#endif
