#include "json/writer.h"

#include "base/escape.h"

static const char brackets[] = {
    [TOON_OBJECT] = '{', [TOON_ARRAY] = '[', [TOON_OBJECT_END] = '}', [TOON_ARRAY_END] = ']'
};

/* For keys and values that are long, or need escapes. */
static NEVER_INLINE bool put_slowly(struct output *output, const struct key *key,
                                    struct event event, bool spaced)
{
    if (key) {
        escape_write(output, event_of(TOON_STRING, key->text, key->length, SPELLING_RAW),
                     DIALECT_JSON);
        output_bytes(output, ": ", 1U + spaced);
    }
    if (event.type == TOON_STRING)
        escape_write(output, event, DIALECT_JSON);
    else if (event_opens(event))
        output_byte(output, brackets[event.type]);
    else
        output_bytes(output, event.text, event.length);
    return true;
}

/* Writes a scalar or an opening bracket at `at`, which output_room gave. */
ALWAYS_INLINE bool put(struct output *output, char *at, const struct key *key, struct event event,
                       bool spaced)
{
    if (key) {
        const size_t length = key->length;
        if (UNLIKELY(!key->clean || length > SHORT_TEXT)) {
            output->at = at;
            return put_slowly(output, key, event, spaced);
        }
        *at = '"';
        at = copy_short(at + 1, key->text, length);
        memcpy(at, "\": ", 4);
        at += 2 + spaced;
    }
    if (event.type > TOON_STRING) {
        *at++ = brackets[event.type];
    } else if (LIKELY(event.length <= SHORT_TEXT && event.spelling != SPELLING_RAW)) {
        const bool quoted = event.type == TOON_STRING;
        *at = '"';
        at = copy_short(at + quoted, event.text, event.length);
        *at = '"';
        at += quoted;
    } else {
        output->at = at;
        return put_slowly(output, NULL, event, spaced);
    }
    output->at = at;
    return true;
}

static bool take_compact(void *context, const struct key *key, struct event event);

static NEVER_INLINE bool flush_and_take(struct json_writer *writer, const struct key *key,
                                        struct event event)
{
    output_flush(&writer->output);
    return take_compact(writer, key, event);
}

/* It makes only tail calls, and so has no registers to save. */
static bool take_compact(void *context, const struct key *key, struct event event)
{
    struct json_writer *const writer = context;
    char *const at = writer->output.at;
    if (output_is_full(&writer->output))
        return flush_and_take(writer, key, event);
    const bool comma = writer->follows_value;
    writer->follows_value = !event_opens(event);
    if (event_closes(event)) {
        writer->output.at = at + 1;
        *at = brackets[event.type];
        return true;
    }
    *at = ',';
    return put(&writer->output, at + comma, key, event, false);
}

static bool take_pretty(void *context, const struct key *key, struct event event)
{
    struct json_writer *const writer = context;
    struct output *const output = &writer->output;
    const bool follows_value = writer->follows_value;
    writer->follows_value = !event_opens(event);
    if (event_closes(event)) {
        writer->depth--;
        if (follows_value)
            output_new_line(output, writer->depth * writer->indent);
        output_byte(output, brackets[event.type]);
        return true;
    }
    if (follows_value)
        output_byte(output, ',');
    if (writer->depth > 0)
        output_new_line(output, writer->depth * writer->indent);
    writer->depth += event_opens(event);
    return put(output, output_room(output), key, event, true);
}

static bool take_lines(void *context, const struct key *key, struct event event)
{
    struct json_writer *const writer = context;
    if (writer->depth == 0 && !writer->in_root_array && event.type == TOON_ARRAY) {
        writer->in_root_array = true;
        return true;
    }
    if (writer->depth == 0 && event.type == TOON_ARRAY_END)
        return true;
    writer->depth = writer->depth + event_opens(event) - event_closes(event);
    take_compact(writer, key, event);
    if (writer->depth == 0) {
        output_byte(&writer->output, '\n');
        writer->follows_value = false;
    }
    return true;
}

bool json_writer_open(struct json_writer *writer, struct toon_sink sink,
                      enum toon_json_layout layout, struct toon_error *error)
{
    *writer = (struct json_writer){ .consumer = { take_pretty, writer }, .indent = 2 };
    if (layout == TOON_JSON_ASCII)
        sink = ascii_sink(&writer->ascii, sink);
    if (layout == TOON_JSON_COMPACT || layout == TOON_JSON_ASCII)
        writer->consumer.take = take_compact;
    else if (layout == TOON_JSON_LINES)
        writer->consumer.take = take_lines;
    else if (layout != TOON_JSON_PRETTY)
        error_set(error, TOON_EOPTION, "unknown JSON layout");
    return output_open(&writer->output, sink, error) && !error_failed(error);
}

bool json_writer_close(struct json_writer *writer)
{
    return output_close(&writer->output);
}
