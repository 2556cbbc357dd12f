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

#endif
