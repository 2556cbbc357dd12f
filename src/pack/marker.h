/* The markers of packed TOON, which end a key: `size (=absent if empty)`. toon(5) defines them. */
#ifndef PACK_MARKER_H
#define PACK_MARKER_H

#include <stdbool.h>
#include <stddef.h>

enum marker {
    MARKER_NONE,
    /* These follow a name. MARKER_JSON combines with either of the next two, or stands alone. */
    MARKER_JSON = 1,
    MARKER_ABSENT = 2,
    MARKER_NULL = 4,
    MARKER_LITERAL = 8,
    /* These stand alone. */
    MARKER_OTHERS = 16,
    MARKER_SHARED = 32,
    MARKER_ROWS = 64,
    MARKER_UNKNOWN = 128,
};

struct marked_key {
    unsigned marker;
    bool named;
    size_t name_length;
};

struct marked_key marker_parse(const char *key, size_t length);

/* Whether a key of the data would be taken for one with a marker. */
bool marker_is_mimicked(const char *key);

/* With its parentheses. */
const char *marker_text(unsigned marker);

/* Whether a string under MARKER_JSON is JSON text, rather than itself. */
static inline bool marker_means_json(const char *string)
{
    return string[0] == '[' || string[0] == '{' || string[0] == '"';
}

#endif
