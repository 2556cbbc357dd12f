/* The markers of packed TOON, which end a key: `size (=absent if empty)`. toon(5) defines them. */
#ifndef PACK_MARKER_H
#define PACK_MARKER_H

#include <stdbool.h>
#include <stddef.h>

enum marker {
    MARKER_NONE,
    /* These follow a name or stand alone. */
    MARKER_JSON = 1 << 0,
    MARKER_PARTS = 1 << 1,
    /* These follow a name. The first two combine with MARKER_JSON. */
    MARKER_ABSENT = 1 << 2,
    MARKER_NULL = 1 << 3,
    MARKER_LITERAL = 1 << 4,
    /* These stand alone. */
    MARKER_OTHERS = 1 << 5,
    MARKER_SHARED = 1 << 6,
    MARKER_ROWS = 1 << 7,
    MARKER_UNKNOWN = 1 << 8,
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
