#include "json/walk.h"

#include "base/handler.h"
#include "base/place.h"

struct walk {
    struct json_reader *reader;
    struct consumer consumer;
};

static bool walk_container(const struct walk *walk, const struct key *key, size_t depth,
                           uint8_t way);

static bool give(const struct walk *walk, const struct key *key, struct event event)
{
    return walk->consumer.take(walk->consumer.context, key, event);
}

ALWAYS_INLINE bool walk_value(const struct walk *walk, const struct key *key, size_t depth,
                              uint8_t way)
{
    const char first = json_peek(walk->reader);
    if (json_is_container(first))
        return walk_container(walk, key, depth + 1, way);
    struct event event;
    return json_read_scalar(walk->reader, first, &event) && give(walk, key, event);
}

static bool walk_elements(const struct walk *walk, char closer, size_t depth, uint8_t way)
{
    enum json_step step = json_next(walk->reader, closer, true);
    for (; step == JSON_MORE; step = json_next(walk->reader, closer, false))
        if (!walk_value(walk, NULL, depth, way))
            return false;
    return step == JSON_DONE;
}

static bool walk_members(const struct walk *walk, size_t depth, uint8_t way)
{
    struct json_reader *const reader = walk->reader;
    struct key_set *const keys = key_memory_enter(&reader->keys, depth, way);
    if (!keys)
        return error_memory(reader->input.error);
    enum json_step step = json_next(reader, '}', true);
    for (; step == JSON_MORE; step = json_next(reader, '}', false)) {
        if (!reader->rules.unique_keys)
            key_set_limit(keys);
        const struct key *const key = json_read_key(reader, keys);
        if (!key || !walk_value(walk, key, depth, key_way(way, keys)))
            return false;
    }
    key_memory_leave(keys);
    return step == JSON_DONE;
}

static bool walk_container(const struct walk *walk, const struct key *key, size_t depth,
                           uint8_t way)
{
    struct input *const input = &walk->reader->input;
    if (depth > TOON_MAX_DEPTH)
        return place_too_deep(input, input->at);
    const bool object = *input->at == '{';
    json_enter(walk->reader);
    return give(walk, key, event_mark(object ? TOON_OBJECT : TOON_ARRAY)) &&
           (object ? walk_members(walk, depth, way) : walk_elements(walk, ']', depth, way)) &&
           give(walk, NULL, event_mark(object ? TOON_OBJECT_END : TOON_ARRAY_END));
}

bool json_walk_with(struct json_rules rules, struct toon_source source, struct consumer consumer,
                    struct toon_listener listener, struct toon_error *error)
{
    struct json_reader reader;
    const struct walk walk = { &reader, consumer };
    const bool opened = json_open(&reader, source, false, listener, error);
    reader.rules = rules;
    const bool read = opened && walk_elements(&walk, JSON_SEQUENCE, 0, 0);
    json_close(&reader);
    return read;
}

bool json_walk(struct toon_source source, struct consumer consumer, struct toon_listener listener,
               struct toon_error *error)
{
    return json_walk_with((struct json_rules){ 0 }, source, consumer, listener, error);
}

bool json_skip_container(struct json_reader *reader, size_t depth)
{
    const struct walk walk = { reader, consumer_of_nothing() };
    return walk_container(&walk, NULL, depth + 1, 0);
}

enum toon_status toon_read_json(struct toon_source json, struct toon_handler handler,
                                struct toon_error *error)
{
    struct toon_error spare;
    error = error_begin(error, &spare);
    struct relay relay;
    json_walk(json, relay_open(&relay, handler, error), (struct toon_listener){ 0 }, error);
    relay_close(&relay);
    return error->status;
}
