/* Names and lists of them, as people vary their case, markup and separators. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/span.h"

bool is_same_word(struct span a, struct span b);

/* `words` has spaces between them. */
bool is_among_words(struct span text, const char *words);

/* Takes the text before the next comma, which may be a Chinese or Japanese one, and the comma. */
struct span take_list_item(struct span *list);

#endif
