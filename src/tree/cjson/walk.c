/* A tree to events. The tree may be a caller's own, so its text and its depth are checked. */
#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "json/walk.h"
#include "tree/cjson/doubles.h"
#include "tree/cjson/walk.h"

struct walk {
    struct consumer consumer;
    struct toon_error *error;
    struct buffer name, number;
    const struct key *raw_key; /* for the first event of a raw node */
    size_t raw_depth, raw_values;
};

static bool give(const struct walk *walk, const struct key *key, struct event event)
{
    return walk->consumer.take(walk->consumer.context, key, event);
}

static bool check_text(const struct walk *walk, const char *text, size_t length)
{
    if (length > TOON_MAX_TOKEN)
        return error_set(walk->error, TOON_ELIMIT, "a string or key in the tree is over %zu MiB",
                         TOON_MAX_TOKEN >> 20);
    return scan_valid_utf8(text, length) == length ||
           error_set(walk->error, TOON_EINPUT, "a string or key in the tree is not valid UTF-8");
}

static bool make_key(struct walk *walk, const char *name, struct key *key)
{
    struct buffer *const text = &walk->name;
    if (!name)
        return error_set(walk->error, TOON_EINPUT, "a member of an object in the tree has no key");
    text->length = 0;
    if (!cjson_append_key(text, name))
        return error_memory(walk->error);
    *key = (struct key){ .text = text->bytes,
                         .length = (uint32_t)text->length,
                         .clean = !escape_is_needed(text->bytes, text->length) };
    return check_text(walk, text->bytes, text->length);
}

static bool give_number(struct walk *walk, const struct key *key, const char *text, size_t length)
{
    if (!number_canonical(text, length, &walk->number))
        return error_memory(walk->error);
    return give(walk, key,
                event_of(TOON_NUMBER, walk->number.bytes, walk->number.length, SPELLING_CLEAN));
}

static bool give_word(const struct walk *walk, const struct key *key, enum toon_event_type type)
{
    static const char words[][PADDING] = {
        [TOON_NULL] = "null", [TOON_FALSE] = "false", [TOON_TRUE] = "true"
    };
    return give(walk, key, event_of(type, words[type], strlen(words[type]), SPELLING_CLEAN));
}

static bool take_raw(void *context, const struct key *key, struct event event)
{
    struct walk *const walk = context;
    if (walk->raw_depth == 0) {
        key = walk->raw_key;
        walk->raw_values++;
    }
    walk->raw_depth = walk->raw_depth + event_opens(event) - event_closes(event);
    return walk->raw_values > 1 || give(walk, key, event);
}

static bool walk_raw(struct walk *walk, const struct key *key, const char *json)
{
    struct toon_memory memory = { json, strlen(json), 0 };
    if (memory.length <= TOON_MAX_TOKEN && number_is_valid(json, memory.length))
        return give_number(walk, key, json, memory.length);
    walk->raw_key = key;
    walk->raw_values = 0;
    return json_walk(toon_memory_source(&memory), (struct consumer){ take_raw, walk },
                     (struct toon_listener){ 0 }, walk->error) &&
           (walk->raw_values == 1 ||
            error_set(walk->error, TOON_EINPUT, "a raw node in the tree is not one JSON value"));
}

static bool walk_node(struct walk *walk, const cJSON *node, const struct key *key, size_t depth);

static bool walk_container(struct walk *walk, const cJSON *node, const struct key *key,
                           size_t depth)
{
    const bool object = cJSON_IsObject(node);
    if (depth > TOON_MAX_DEPTH)
        return error_depth(walk->error);
    if (!give(walk, key, event_mark(object ? TOON_OBJECT : TOON_ARRAY)))
        return false;
    for (const cJSON *child = node->child; child; child = child->next) {
        struct key name;
        if ((object && !make_key(walk, child->string, &name)) ||
            !walk_node(walk, child, object ? &name : NULL, depth))
            return false;
    }
    return give(walk, NULL, event_mark(object ? TOON_OBJECT_END : TOON_ARRAY_END));
}

static bool walk_node(struct walk *walk, const cJSON *node, const struct key *key, size_t depth)
{
    char digits[DOUBLE_TEXT];
    const char *const text = node && node->valuestring ? node->valuestring : "";
    switch (node ? node->type & 0xFF : cJSON_Invalid) {
    case cJSON_Object:
    case cJSON_Array:
        return walk_container(walk, node, key, depth + 1);
    case cJSON_String:
        return check_text(walk, text, strlen(text)) &&
               give(walk, key, event_of(TOON_STRING, text, strlen(text), SPELLING_RAW));
    case cJSON_Raw:
        return walk_raw(walk, key, text);
    case cJSON_Number:
        if (!isfinite(node->valuedouble))
            return give_word(walk, key, TOON_NULL);
        return give_number(walk, key, digits, double_to_text(node->valuedouble, digits));
    case cJSON_True:
        return give_word(walk, key, TOON_TRUE);
    case cJSON_False:
        return give_word(walk, key, TOON_FALSE);
    case cJSON_NULL:
        return give_word(walk, key, TOON_NULL);
    default:
        return error_set(walk->error, TOON_EINPUT, "a node in the tree is missing or invalid");
    }
}

bool cjson_walk(const cJSON *cjson, struct consumer consumer, struct toon_error *error)
{
    struct walk walk = { .consumer = consumer, .error = error };
    const bool walked = walk_node(&walk, cjson, NULL, 0);
    buffer_free(&walk.name);
    buffer_free(&walk.number);
    return walked;
}
