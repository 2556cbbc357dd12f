/* The values of `format` that are enforced, or have words of their own in a prompt. */
#ifndef SCHEMA_FORMAT_H
#define SCHEMA_FORMAT_H

#include "base/span.h"

struct format {
    const char *name, *words;
    const char *sample;                /* written as the words say */
    bool (*accepts)(struct span text); /* NULL if it is only an annotation */
};

/* The next way to write the named format, after one that may be NULL; or NULL. None has blanks. */
const struct format *format_next(struct span name, const struct format *after);

#endif
