/* Between doubles and decimal text, whatever the locale's decimal point is. */
#ifndef TREE_CJSON_DOUBLES_H
#define TREE_CJSON_DOUBLES_H

#include <stdbool.h>
#include <stddef.h>

enum { DOUBLE_TEXT = 40 };

/* Writes a finite value as a valid number, in the fewest digits that read back as it. */
size_t double_to_text(double value, char text[DOUBLE_TEXT]);

/* Whether a double can hold a canonical number so that double_to_text gives its digits back. */
bool double_from_text(const char *text, size_t length, double *value);

#endif
