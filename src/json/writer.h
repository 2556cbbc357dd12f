/* Events to JSON. */
#ifndef JSON_WRITER_H
#define JSON_WRITER_H

#include "base/event.h"
#include "base/output.h"
#include "json/ascii.h"

struct json_writer {
    struct output output;
    struct consumer consumer; /* give it the events */
    struct ascii_filter ascii;
    size_t depth;
    uint8_t indent; /* for TOON_JSON_PRETTY; may be changed before the first event */
    bool follows_value;
    bool in_root_array; /* for TOON_JSON_LINES */
};

/* It needs closing whether or not this succeeds, and must not move meanwhile. */
bool json_writer_open(struct json_writer *writer, struct toon_sink sink,
                      enum toon_json_layout layout, struct toon_error *error);

/* Returns whether all went well, here and in whatever shares the error. */
bool json_writer_close(struct json_writer *writer);

#endif
