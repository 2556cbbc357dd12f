#include "pack/marker.h"

#include <string.h>

#include "base/compiler.h"

static const struct {
    const char *text;
    unsigned marker;
    bool named, alone;
} markers[] = {
    { "(=json)", MARKER_JSON, true, true },
    { "(=in parts)", MARKER_PARTS, true, true },
    { "(=absent if empty)", MARKER_ABSENT, true, false },
    { "(=null if empty)", MARKER_NULL, true, false },
    { "(=json; absent if empty)", MARKER_JSON | MARKER_ABSENT, true, false },
    { "(=json; null if empty)", MARKER_JSON | MARKER_NULL, true, false },
    { "(=literal)", MARKER_LITERAL, true, false },
    { "(=other fields)", MARKER_OTHERS, false, true },
    { "(=in every row)", MARKER_SHARED, false, true },
    { "(=rows)", MARKER_ROWS, false, true },
};

struct marked_key marker_parse(const char *key, size_t length)
{
    const struct marked_key plain = { MARKER_NONE, true, length };
    if (length == 0 || key[length - 1] != ')')
        return plain;
    size_t open = length - 1;
    while (open > 0 && key[open] != '(')
        open--;
    if (key[open] != '(' || key[open + 1] != '=' || (open > 0 && key[open - 1] != ' '))
        return plain;
    struct marked_key marked = { MARKER_UNKNOWN, open > 0, open > 0 ? open - 1 : 0 };
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if ((marked.named ? markers[i].named : markers[i].alone) &&
            strlen(markers[i].text) == length - open &&
            memcmp(markers[i].text, key + open, length - open) == 0)
            marked.marker = markers[i].marker;
    return marked;
}

bool marker_is_mimicked(const char *key)
{
    return marker_parse(key, strlen(key)).marker != MARKER_NONE;
}

const char *marker_text(unsigned marker)
{
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (markers[i].marker == marker)
            return markers[i].text;
    return "";
}
