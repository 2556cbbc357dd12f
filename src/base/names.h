/* Names as people vary them: in case, and in what parts or dresses their words. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/span.h"

bool is_same_word(struct span a, struct span b);

/* `words` has spaces between them. */
bool is_among_words(struct span text, const char *words);

#endif
