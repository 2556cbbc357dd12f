#include "toon/decode/lexeme.h"

#include "base/place.h"
#include "toon/decode/lines.h"

static bool parse_quoted(struct decoder *decoder, const char *text, size_t length,
                         struct event *string)
{
    struct input *const input = &decoder->input;
    if (escape_match_string(text, string) == text + length)
        return true;
    if (length > TOON_MAX_TOKEN + 2)
        return place_too_long(input, text);
    struct escape_stop stop;
    if (!escape_decode(text + 1, input->end, DIALECT_TOON, &decoder->scratch, &stop))
        return error_memory(input->error);
    if (stop.fault)
        return place_fail(input, stop.at, "%s", stop.fault);
    if (*stop.at != '"')
        return place_fail(input, text, "this string is not closed on its line");
    if (stop.at + 1 < text + length) {
        place_fail(input, stop.at + 1, "text after the closing quote");
        return error_hint(input->error, "quote the whole text, and write \\\" for a quote in it");
    }
    *string = event_of(TOON_STRING, decoder->scratch.bytes, decoder->scratch.length, SPELLING_RAW);
    return true;
}

static bool parse_string(struct decoder *decoder, const char *text, size_t length,
                         struct event *string)
{
    if (length > 0 && *text == '"')
        return parse_quoted(decoder, text, length, string);
    *string = event_of(TOON_STRING, text, length, SPELLING_RAW);
    return length <= TOON_MAX_TOKEN || place_too_long(&decoder->input, text);
}

static bool parse_value(struct decoder *decoder, const char *text, size_t length,
                        struct event *value)
{
    if (length > TOON_MAX_TOKEN || !number_is_valid(text, length)) {
        const bool parsed = parse_string(decoder, text, length, value);
        value->type = (uint8_t)literal_type(text, length);
        return parsed;
    }
    return number_event(text, length, decoder->numbers_as_spelled, &decoder->scratch, value) ||
           error_memory(decoder->input.error);
}

static size_t without_trailing_spaces(const char *text, size_t length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length;
}

bool lexeme_read_value_slowly(struct decoder *decoder, char delimiter, char other_stop,
                              struct event *value)
{
    struct input *const input = &decoder->input;
    size_t stop = 0;
    if (!line_ends(decoder) && !line_find(decoder, delimiter, other_stop, &stop))
        return false;
    const char *const text = input->at;
    const bool ends_line = text[stop] == '\n' || text + stop == input->end;
    const size_t length = stop - (ends_line && stop > 0 && text[stop - 1] == '\r');
    if (!parse_value(decoder, text, without_trailing_spaces(text, length), value))
        return false;
    input->at += stop;
    return true;
}

bool lexeme_parse_key(struct decoder *decoder, const char *text, size_t length, struct event *key)
{
    return parse_string(decoder, text, length, key) &&
           escape_resolve(key, &decoder->scratch, decoder->input.error);
}

struct key *lexeme_read_key(struct decoder *decoder, struct key_set *keys, size_t length)
{
    struct input *const input = &decoder->input;
    struct event text = { 0 };
    if (!lexeme_parse_key(decoder, input->at, without_trailing_spaces(input->at, length), &text))
        return NULL;
    const size_t count = keys->count;
    struct key *const key = key_set_add(keys, text.text, text.length);
    if (!key) {
        error_memory(input->error);
        return NULL;
    }
    if (keys->count == count && !decoder->options.lenient) {
        place_fail(input, input->at, "duplicate key '%.*s'", error_quotable(key->text, key->length),
                   key->text);
        error_hint(input->error, "rename or remove one of the two");
        if (!decoder_forgive(decoder))
            return NULL;
    }
    key->quoted = *input->at == '"';
    input->at += length;
    return key;
}
