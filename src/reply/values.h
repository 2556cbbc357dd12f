/* A cell's text as the value that its column calls for. */
#ifndef REPLY_VALUES_H
#define REPLY_VALUES_H

#include "reply/rows.h"

enum { FRACTION_SIZE = 80 };

/* Spells `0.85`, `.85`, `85%` or `"0.85"` as a JSON number, which may yet be out of range. */
bool fraction_spell(struct span text, char number[FRACTION_SIZE]);

/* NULL, with a fault in the row or its error, if the text is not of the kind. `separators` part
 * the items of a list. */
cJSON *value_of(struct row *row, enum column_kind kind, struct span text, const char *separators);

/* Whether the text is a slot of the prompt's template, such as `<title>`. */
bool is_placeholder(struct span text, const char *name);

#endif
