#include "agent/splice.h"

#include "json/walk.h"
#include "tree/tape_io.h"

static struct span joined(struct tape *tape, struct span text)
{
    return splice_join(tape, &text, 1);
}

static struct slot *add_slot(struct tape *tape, struct splice *splice)
{
    struct slot *const slot = tape_allocate(tape, 1, sizeof *slot);
    if (slot)
        splice->last = *(splice->last ? &splice->last->next : &splice->first) = slot;
    return slot;
}

static const char *place_of(const struct json_reader *reader, struct span json)
{
    return json.text + input_offset(&reader->input);
}

static bool read_slot(struct tape *tape, struct json_reader *reader, struct span json, bool keyed,
                      struct slot *slot)
{
    struct event event = { 0 };
    if (keyed && !json_read_raw_key(reader, &event))
        return false;
    slot->key = joined(tape, (struct span){ event.text, event.length });
    const char first = json_peek(reader);
    const char *const start = place_of(reader, json);
    if (json_is_container(first)) {
        slot->type = first == '{' ? TOON_OBJECT : TOON_ARRAY;
        if (!json_skip_container(reader, 1))
            return false;
    } else {
        if (!json_read_scalar(reader, first, &event) ||
            !escape_resolve(&event, &reader->scratch, reader->input.error))
            return false;
        slot->type = event.type;
        /* Text with no escapes, as of an image, needs no copy. */
        slot->text = event.type == TOON_STRING && event.spelling == SPELLING_CLEAN
                         ? (struct span){ start + 1, event.length }
                         : joined(tape, (struct span){ event.text, event.length });
    }
    slot->json = span_between(start, place_of(reader, json));
    json_peek(reader);
    slot->after = span_between(span_end(slot->json), place_of(reader, json));
    return true;
}

static bool read_slots(struct tape *tape, struct json_reader *reader, struct span json, char closer,
                       struct splice *splice)
{
    json_peek(reader);
    json_enter(reader);
    const char *start = place_of(reader, json);
    splice->opening = span_between(json.text, start);
    enum json_step step = json_next(reader, closer, true);
    for (; step == JSON_MORE; step = json_next(reader, closer, false)) {
        struct slot *const slot = add_slot(tape, splice);
        if (!slot || !read_slot(tape, reader, json, closer == '}', slot))
            return false;
        slot->before = span_between(start, slot->json.text);
        start = span_end(slot->after) + 1;
    }
    splice->closing = span_between(splice->last ? start - 1 : start, span_end(json));
    return step == JSON_DONE && span_trim(splice->closing).length == 1;
}

bool splice_read(struct tape *tape, struct span json, enum toon_event_type type,
                 struct splice *splice)
{
    *splice = (struct splice){ .first = NULL };
    if (!span_starts(span_trim(json), type == TOON_OBJECT ? "{" : "["))
        return false;
    struct toon_memory memory = { json.text, json.length, 0 };
    struct toon_error fault = { .status = TOON_OK };
    struct json_reader reader;
    const bool read = json_open(&reader, toon_memory_source(&memory), false,
                                (struct toon_listener){ 0 }, &fault) &&
                      json_is_container(json_peek(&reader)) &&
                      read_slots(tape, &reader, json, type == TOON_OBJECT ? '}' : ']', splice) &&
                      !tape_failed(tape);
    json_close(&reader);
    if (fault.status == TOON_ENOMEM)
        error_memory(tape->error);
    if (!read)
        *splice = (struct splice){ .first = NULL };
    return read;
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

struct splice splice_object(struct tape *tape, const struct splice *object, const char *key)
{
    struct splice inner;
    splice_read(tape, splice_json(object, key), TOON_OBJECT, &inner);
    return inner;
}

bool splice_remove(struct splice *object, const char *key)
{
    SLOT_EACH (slot, object)
        slot->removed |= span_is(slot->key, key);
    return splice_member(object, key) != NULL;
}

void splice_add(struct tape *tape, struct splice *splice, const char *before, struct span json)
{
    struct slot *const slot = add_slot(tape, splice);
    if (slot)
        *slot = (struct slot){ .key = span_of(""), .json = json, .before = span_of(before) };
}

struct span splice_write(struct tape *tape, const struct splice *splice)
{
    size_t count = 0, most = 2;
    SLOT_EACH (slot, splice)
        most += 4;
    struct span *const parts = tape_allocate(tape, most, sizeof *parts);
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
    return splice_join(tape, parts, count);
}

struct span splice_quote(struct tape *tape, struct span text)
{
    const struct node string = tape_string(tape, text);
    struct buffer json = { 0 };
    tape_write_json(&string, buffer_sink(&json), TOON_JSON_COMPACT, tape->error);
    const struct span quoted = joined(tape, span_trim((struct span){ json.bytes, json.length }));
    buffer_free(&json);
    return quoted;
}

struct span splice_text_block(struct tape *tape, struct span text)
{
    return SPLICE_JOIN(tape, span_of("{\"type\":\"text\",\"text\":"), splice_quote(tape, text),
                       span_of("}"));
}

const char *splice_terminated(struct tape *tape, struct span text)
{
    const struct span copy = SPLICE_JOIN(tape, text, { "", 1 });
    return copy.length > 0 ? copy.text : "";
}

struct span splice_join(struct tape *tape, const struct span *parts, size_t count)
{
    const struct node string = tape_join(tape, parts, count);
    return node_text(&string);
}
