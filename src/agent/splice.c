#include "agent/splice.h"

#include "json/walk.h"
#include "tree/io.h"

/* Opening a reader costs more than a short message does, so that is read to some depth at once. In
 * a long one, slots for data that is never looked at would take many times its size. */
enum { SHORT_JSON = 2048, EAGER_LEVELS = 6 };

static struct span joined(struct tree *tree, struct span text)
{
    return splice_join(tree, &text, 1);
}

static struct slot *add_slot(struct tree *tree, struct splice *splice)
{
    struct slot *const slot = tree_allocate(tree, 1, sizeof *slot);
    if (slot)
        splice->last = *(splice->last ? &splice->last->next : &splice->first) = slot;
    return slot;
}

struct reading {
    struct tree *tree;
    struct json_reader *reader;
    struct span json;
    size_t levels; /* that get slots */
};

static bool read_slots(struct reading *reading, const char *opening, size_t depth,
                       struct splice *splice);

/* Passes white space. */
static const char *next_place(struct reading *reading)
{
    json_peek(reading->reader);
    return reading->json.text + input_offset(&reading->reader->input);
}

static struct span read_since(const struct reading *reading, const char *start)
{
    return span_between(start, reading->json.text + input_offset(&reading->reader->input));
}

/* A string with no escapes, as of an image, needs no copy. */
static struct span text_of(const struct reading *reading, const char *start, struct event event)
{
    return event.type == TOON_STRING && event.spelling == SPELLING_CLEAN
               ? (struct span){ start + 1, event.length }
               : joined(reading->tree, (struct span){ event.text, event.length });
}

static bool read_value(struct reading *reading, const char *start, size_t depth, struct slot *slot)
{
    struct json_reader *const reader = reading->reader;
    const char first = json_peek(reader);
    struct event event;
    if (json_is_container(first)) {
        slot->type = first == '{' ? TOON_OBJECT : TOON_ARRAY;
        return depth < reading->levels ? read_slots(reading, start, depth + 1, &slot->inner)
                                       : json_skip_container(reader, depth);
    }
    if (!json_read_scalar(reader, first, &event) ||
        !escape_resolve(&event, &reader->scratch, reader->input.error))
        return false;
    slot->type = event.type;
    slot->text = text_of(reading, start, event);
    return true;
}

static bool read_slots(struct reading *reading, const char *opening, size_t depth,
                       struct splice *splice)
{
    struct json_reader *const reader = reading->reader;
    const char closer = json_peek(reader) == '{' ? '}' : ']';
    json_enter(reader);
    splice->opening = read_since(reading, opening);
    const char *end = span_end(splice->opening);
    enum json_step step = json_next(reader, closer, true);
    for (; step == JSON_MORE; step = json_next(reader, closer, false)) {
        const char *const before = splice->last ? end + 1 : end, *start = next_place(reading);
        struct slot *const slot = add_slot(reading->tree, splice);
        struct event key = event_of(TOON_STRING, start, 0, SPELLING_CLEAN);
        if (!slot || (closer == '}' && !json_read_raw_key(reader, &key)))
            return false;
        slot->key = text_of(reading, start, key);
        start = next_place(reading);
        if (!read_value(reading, start, depth, slot))
            return false;
        slot->before = span_between(before, start);
        slot->json = read_since(reading, start);
        end = next_place(reading);
        slot->after = span_between(span_end(slot->json), end);
    }
    splice->closing = read_since(reading, end);
    return step == JSON_DONE;
}

bool splice_read(struct tree *tree, struct span json, enum toon_event_type type,
                 struct splice *splice)
{
    *splice = (struct splice){ .first = NULL };
    if (!span_starts(span_trim(json), type == TOON_OBJECT ? "{" : "["))
        return false;
    struct toon_memory memory = { json.text, json.length, 0 };
    struct toon_error fault = { .status = TOON_OK };
    struct json_reader reader;
    struct reading reading = { tree, &reader, json, json.length <= SHORT_JSON ? EAGER_LEVELS : 1 };
    const bool read = json_open(&reader, toon_memory_source(&memory), false,
                                (struct toon_listener){ 0 }, &fault) &&
                      json_is_container(json_peek(&reader)) &&
                      read_slots(&reading, json.text, 1, splice) &&
                      next_place(&reading) == span_end(json) && !tree_failed(tree);
    json_close(&reader);
    if (fault.status == TOON_ENOMEM)
        error_memory(tree->error);
    if (read)
        splice->closing = span_between(splice->closing.text, span_end(json));
    else
        *splice = (struct splice){ .first = NULL };
    return read;
}

bool splice_enter(struct tree *tree, const struct slot *slot, enum toon_event_type type,
                  struct splice *splice)
{
    if (!slot || slot->type != type || slot->inner.opening.text != slot->json.text)
        return splice_read(tree, slot ? slot->json : span_of(""), type, splice);
    *splice = slot->inner;
    return true;
}

struct slot *splice_member(const struct splice *object, const char *key)
{
    struct slot *found = NULL;
    SLOT_EACH (slot, object)
        found = span_is(slot->key, key) ? slot : found;
    return found;
}

struct span splice_json(const struct splice *object, const char *key)
{
    const struct slot *const slot = splice_member(object, key);
    return slot ? slot->json : span_of("");
}

struct span splice_string(const struct splice *object, const char *key)
{
    const struct slot *const slot = splice_member(object, key);
    return slot && slot->type == TOON_STRING ? slot->text : span_of("");
}

struct splice splice_object(struct tree *tree, const struct splice *object, const char *key)
{
    struct splice inner;
    splice_enter(tree, splice_member(object, key), TOON_OBJECT, &inner);
    return inner;
}

bool splice_remove(struct splice *object, const char *key)
{
    SLOT_EACH (slot, object)
        slot->removed |= span_is(slot->key, key);
    return splice_member(object, key) != NULL;
}

void splice_add(struct tree *tree, struct splice *splice, const char *before, struct span json)
{
    struct slot *const slot = add_slot(tree, splice);
    if (slot)
        *slot = (struct slot){ .key = span_of(""), .json = json, .before = span_of(before) };
}

struct span splice_write(struct tree *tree, const struct splice *splice)
{
    size_t count = 0, most = 2;
    SLOT_EACH (slot, splice)
        most += 4;
    struct span *const parts = tree_allocate(tree, most, sizeof *parts);
    if (!parts)
        return span_of("");
    parts[count++] = splice->opening;
    SLOT_EACH (slot, splice) {
        if (slot->removed)
            continue;
        if (count > 1)
            parts[count++] = span_of(",");
        parts[count++] = slot->before;
        parts[count++] = slot->json;
        parts[count++] = slot->after;
    }
    parts[count++] = splice->closing;
    return splice_join(tree, parts, count);
}

struct span splice_quote(struct tree *tree, struct span text)
{
    const struct node string = tree_string(tree, text);
    struct buffer json = { 0 };
    tree_write_json(&string, buffer_sink(&json), TOON_JSON_COMPACT, tree->error);
    const struct span quoted = joined(tree, span_trim((struct span){ json.bytes, json.length }));
    buffer_free(&json);
    return quoted;
}

struct span splice_text_block(struct tree *tree, struct span text)
{
    return SPLICE_JOIN(tree, span_of("{\"type\":\"text\",\"text\":"), splice_quote(tree, text),
                       span_of("}"));
}

const char *splice_terminated(struct tree *tree, struct span text)
{
    const struct span copy = SPLICE_JOIN(tree, text, { "", 1 });
    return copy.length > 0 ? copy.text : "";
}

struct span splice_join(struct tree *tree, const struct span *parts, size_t count)
{
    const struct node string = tree_join(tree, parts, count);
    return node_text(&string);
}
