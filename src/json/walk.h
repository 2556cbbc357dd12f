/* JSON to events, in one pass. */
#ifndef JSON_WALK_H
#define JSON_WALK_H

#include "json/reader.h"

/* Hands over each value of the input as a root. None at all is not an error here. */
bool json_walk(struct toon_source source, struct consumer consumer, struct toon_listener listener,
               struct toon_error *error);
bool json_walk_with(struct json_rules rules, struct toon_source source, struct consumer consumer,
                    struct toon_listener listener, struct toon_error *error);

bool json_skip_container(struct json_reader *reader, size_t depth);

/* Passes the value that comes next, inside `depth` containers. */
ALWAYS_INLINE bool json_skip_value(struct json_reader *reader, size_t depth)
{
    const char first = json_peek(reader);
    struct event ignored;
    return json_is_container(first) ? json_skip_container(reader, depth)
                                    : json_read_scalar(reader, first, &ignored);
}

#endif
