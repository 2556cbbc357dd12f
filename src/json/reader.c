#include "json/reader.h"

#include "base/place.h"
#include "json/diagnosis.h"

bool json_open(struct json_reader *reader, struct toon_source source, bool rewindable,
               struct toon_listener listener, struct toon_error *error)
{
    reader->scratch = (struct buffer){ 0 };
    reader->rules = (struct json_rules){ 0 };
    reader->listener = listener;
    reader->warned_of_non_finite = false;
    key_memory_open(&reader->keys);
    const bool sniffed = utf16_open(&reader->utf16, &source, error);
    const struct toon_source spooled = spool_open(&reader->spool, source, error);
    return input_open(&reader->input, rewindable ? spooled : source, error) && sniffed &&
           input_skip_bom(&reader->input);
}

void json_close(struct json_reader *reader)
{
    input_close(&reader->input);
    spool_close(&reader->spool);
    utf16_close(&reader->utf16);
    key_memory_close(&reader->keys);
    buffer_free(&reader->scratch);
}

char json_peek_slowly(struct json_reader *reader)
{
    struct input *const input = &reader->input;
    for (;;) {
        const char next = *input->at;
        if (next == ' ')
            input->at = scan_past_spaces(input->at);
        else if (next == '\n' || next == '\r' || next == '\t')
            input->at++;
        else if (input->at < input->end || !input_refill(input))
            return next;
    }
}

enum json_step json_next_slowly(struct json_reader *reader, char closer, bool first)
{
    struct input *const input = &reader->input;
    if (closer != JSON_SEQUENCE) {
        json_refuse(input, closer == ']' ? "',' or ']'" : "',' or '}'");
        return JSON_FAILED;
    }
    /* Files that were joined with cat each bring their own mark. */
    if (!first && *input->at == UTF8_BOM[0] && input_skip_bom(input))
        json_peek(reader);
    if (!first && *input->at == ',') {
        place_fail(input, input->at, "a comma outside any array or object");
        error_hint(input->error, "put the values between [ and ], or one on a line without commas");
    }
    if (error_failed(input->error))
        return JSON_FAILED;
    return input->at < input->end ? JSON_MORE : JSON_DONE;
}

static bool refuse_string(struct input *input, struct escape_stop stop)
{
    if (stop.at + (*stop.at == '\\') == input->end)
        return place_fail(input, input->at, "the input ends inside this string");
    if (stop.fault)
        return place_fail(input, stop.at, "%s", stop.fault);
    place_fail(input, input->at, "this string is not closed on its line");
    return error_hint(input->error, "a line break inside a string is written \\n");
}

/* Starts again whenever the window cuts the string, which refills make a constant factor. */
static bool read_string(struct json_reader *reader, struct event *event)
{
    struct input *const input = &reader->input;
    for (bool last_try = false;; last_try = !input_refill(input)) {
        const char *const end = escape_match_string(input->at, event);
        if (end) {
            input->at = end;
            return true;
        }
        const char *const shared_end = scan_shared_escapes(input->at + 1);
        if ((size_t)(shared_end - input->at - 1) > TOON_MAX_TOKEN)
            return place_too_long(input, input->at);
        if (shared_end == input->end && !last_try)
            continue;
        struct escape_stop stop;
        if (!escape_decode(input->at + 1, input->end, DIALECT_JSON, &reader->scratch, &stop))
            return error_memory(input->error);
        if (*stop.at == '"') {
            if ((size_t)(stop.at - input->at - 1) > TOON_MAX_TOKEN)
                return place_too_long(input, input->at);
            *event =
                event_of(TOON_STRING, reader->scratch.bytes, reader->scratch.length, SPELLING_RAW);
            input->at = stop.at + 1;
            return true;
        }
        if (last_try || input->end - stop.at >= LONGEST_ESCAPE)
            return refuse_string(input, stop);
    }
}

static bool continues_word(char next)
{
    return is_digit(next) || is_letter(next) || next == '-' || next == '+' || next == '.';
}

static bool measure_word(struct input *input, size_t *length)
{
    for (*length = 0;;) {
        if (continues_word(input->at[*length]))
            ++*length;
        else if (input->at + *length < input->end || !input_refill(input))
            break;
    }
    if (*length > TOON_MAX_TOKEN)
        return place_too_long(input, input->at);
    return !error_failed(input->error);
}

static bool is_non_finite(const char *word, size_t length)
{
    const size_t sign = word[0] == '-';
    return (length == 3 && memcmp(word, "NaN", 3) == 0) ||
           (length == sign + 8 && memcmp(word + sign, "Infinity", 8) == 0);
}

static bool read_word(struct json_reader *reader, struct event *event)
{
    static const char padded_null[PADDING] = "null";
    struct input *const input = &reader->input;
    size_t length;
    if (!measure_word(input, &length))
        return false;
    const char *const word = input->at;
    if (literal_type(word, length) != TOON_STRING) {
        *event = event_of(literal_type(word, length), word, length, SPELLING_CLEAN);
    } else if (number_is_valid(word, length)) {
        if (!number_event(word, length, reader->rules.numbers_as_spelled, &reader->scratch, event))
            return error_memory(input->error);
    } else if (is_non_finite(word, length)) {
        if (!reader->warned_of_non_finite)
            place_warn(input, word, &reader->listener,
                       "NaN and Infinity are not JSON, and become null");
        reader->warned_of_non_finite = true;
        *event = event_of(TOON_NULL, padded_null, 4, SPELLING_CLEAN);
    } else {
        return json_refuse_value(input, length);
    }
    input->at += length;
    return true;
}

bool json_read_scalar_slowly(struct json_reader *reader, struct event *event)
{
    return *reader->input.at == '"' ? read_string(reader, event) : read_word(reader, event);
}

const char *json_match_respelled(struct json_reader *reader, const char *text, struct event *event)
{
    struct buffer *const scratch = &reader->scratch;
    const char *const window_end = reader->input.end;
    if (*text == '"') {
        struct escape_stop stop;
        if (scan_shared_escapes(text + 1) == window_end ||
            !escape_decode(text + 1, window_end, DIALECT_JSON, scratch, &stop) || *stop.at != '"' ||
            (size_t)(stop.at - text - 1) > TOON_MAX_TOKEN)
            return NULL;
        *event = event_of(TOON_STRING, scratch->bytes, scratch->length, SPELLING_RAW);
        return stop.at + 1;
    }
    size_t length = 0;
    while (continues_word(text[length]))
        length++;
    return json_ends_word(text[length]) && length <= TOON_MAX_TOKEN &&
                   number_is_valid(text, length) &&
                   number_event(text, length, reader->rules.numbers_as_spelled, scratch, event)
               ? text + length
               : NULL;
}

bool json_read_raw_key_slowly(struct json_reader *reader, struct event *key)
{
    struct input *const input = &reader->input;
    if (json_peek(reader) != '"')
        return json_refuse(input, "a key in double quotes");
    if (!read_string(reader, key) || !escape_resolve(key, &reader->scratch, input->error))
        return false;
    /* Looking further for the colon may slide the window from under the key. */
    if (*input->at != ':' && key->spelling == SPELLING_CLEAN) {
        reader->scratch.length = 0;
        if (!buffer_append(&reader->scratch, key->text, key->length))
            return error_memory(input->error);
        key->text = reader->scratch.bytes;
    }
    if (json_peek(reader) != ':')
        return json_refuse(input, "':'");
    input->at++;
    return true;
}

/* A key that was expected is no repeat, so only this path has to look for one. */
struct key *json_read_key_slowly(struct json_reader *reader, struct key_set *keys)
{
    struct event text = { 0 };
    const size_t count = keys->count;
    json_peek(reader);
    const uint64_t start = input_offset(&reader->input);
    if (!json_read_raw_key(reader, &text))
        return NULL;
    struct key *const key = key_set_add(keys, text.text, text.length);
    if (key && (keys->count > count || !reader->rules.unique_keys))
        return key;
    if (key)
        json_refuse_repeat(&reader->input, key, start);
    else
        error_memory(reader->input.error);
    return NULL;
}
