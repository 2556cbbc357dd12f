/* The JSON grammar, as steps that a caller takes in the order the text asks for:
 *
 *     json_peek says what comes. After '[' or '{', call json_enter, then json_next before each
 *     element or member, and json_read_key before a member's value. Anything else is for
 *     json_read_scalar.
 *
 * Each step has an inline path for the usual case, and leaves the rest to reader.c. */
#ifndef JSON_READER_H
#define JSON_READER_H

#include "base/escape.h"
#include "base/input.h"
#include "base/keys.h"
#include "base/literal.h"
#include "base/number.h"
#include "base/spool.h"
#include "base/utf16.h"

/* Zeroed, numbers are respelled as TOON wants them, and a repeated key passes. */
struct json_rules {
    bool numbers_as_spelled;
    bool unique_keys; /* within the set that json_read_key is given */
};

struct json_reader {
    struct input input;
    struct json_rules rules;
    struct buffer scratch; /* holds the last event's text, if it had to be respelled */
    struct key_memory keys;
    struct toon_listener listener;
    bool warned_of_non_finite;
    struct spool spool;
    struct utf16_source utf16;
};

enum json_step { JSON_FAILED, JSON_MORE, JSON_DONE };

/* In place of ']': the values at the top of the input, which no bracket encloses. */
#define JSON_SEQUENCE '\0'

/* It needs closing whether or not this succeeds, and must not move meanwhile. */
bool json_open(struct json_reader *reader, struct toon_source source, bool rewindable,
               struct toon_listener listener, struct toon_error *error);
void json_close(struct json_reader *reader);

char json_peek_slowly(struct json_reader *reader);
enum json_step json_next_slowly(struct json_reader *reader, char closer, bool first);
bool json_read_raw_key_slowly(struct json_reader *reader, struct event *key);
struct key *json_read_key_slowly(struct json_reader *reader, struct key_set *keys);
bool json_read_scalar_slowly(struct json_reader *reader, struct event *event);

/* Passes white space. NUL at the end of the input and after a failure. */
ALWAYS_INLINE char json_peek(struct json_reader *reader)
{
    const char *at = reader->input.at;
    if (LIKELY((uint8_t)*at > ' '))
        return *at;
    if (*at == ' ')
        at++;
    else if (*at == '\n')
        at = scan_past_spaces(at + 1);
    reader->input.at = at;
    if (LIKELY((uint8_t)*at > ' '))
        return *at;
    return json_peek_slowly(reader);
}

ALWAYS_INLINE bool json_is_container(char first)
{
    return (first | ('[' ^ '{')) == '{';
}

ALWAYS_INLINE void json_enter(struct json_reader *reader)
{
    reader->input.at++;
}

/* Passes the comma before an element or member, or the closing bracket. */
ALWAYS_INLINE enum json_step json_next(struct json_reader *reader, char closer, bool first)
{
    const char next = json_peek(reader);
    if (LIKELY(closer != JSON_SEQUENCE)) {
        if (!first && next == ',') {
            reader->input.at++;
            return JSON_MORE;
        }
        if (next == closer) {
            reader->input.at++;
            return JSON_DONE;
        }
        if (first)
            return JSON_MORE;
    } else if (next == '{') {
        return JSON_MORE;
    }
    return json_next_slowly(reader, closer, first);
}

/* Passes any key and its colon. The event lasts until the next step. */
ALWAYS_INLINE bool json_read_raw_key(struct json_reader *reader, struct event *key)
{
    const char *end;
    if (UNLIKELY(json_peek(reader) != '"' || !(end = escape_match_string(reader->input.at, key)) ||
                 *end != ':' || key->spelling != SPELLING_CLEAN))
        return json_read_raw_key_slowly(reader, key);
    reader->input.at = end + 1;
    return true;
}

/* Passes `key` and its colon, if they come next and are written in the usual way. */
ALWAYS_INLINE bool json_match_key(struct json_reader *reader, const struct key *key)
{
    if (UNLIKELY(json_peek(reader) != '"' || !key->clean))
        return false;
    const char *const text = reader->input.at + 1;
    if (!scan_equal(text, key->text, key->length) || memcmp(text + key->length, "\":", 2) != 0)
        return false;
    reader->input.at = text + key->length + 2;
    return true;
}

/* Adds the key to the set, as key_set_add does. NULL on failure. */
ALWAYS_INLINE struct key *json_read_key(struct json_reader *reader, struct key_set *keys)
{
    struct key *const expected = key_set_expected(keys);
    if (UNLIKELY(!expected || !json_match_key(reader, expected)))
        return json_read_key_slowly(reader, keys);
    key_set_accept_expected(keys);
    return expected;
}

ALWAYS_INLINE bool json_ends_word(char next)
{
    static const bool ends[256] = {
        [','] = true, [']'] = true, ['}'] = true, [' '] = true, ['\n'] = true, ['\r'] = true
    };
    return ends[(uint8_t)next];
}

/* Where the scalar at `text` ends, if it is whole in the window and TOON spells it alike. */
ALWAYS_INLINE const char *json_match_scalar(const char *text, char first, struct event *event)
{
    if (first == '"')
        return escape_match_string(text, event);
    if (first <= '9') {
        const size_t length = number_match_canonical(text);
        *event = event_of(TOON_NUMBER, text, length, SPELLING_CLEAN);
        return length && json_ends_word(text[length]) ? text + length : NULL;
    }
    const size_t length = first == 'f' ? 5 : 4;
    *event = event_of(literal_type(text, length), text, length, SPELLING_CLEAN);
    return event->type != TOON_STRING && json_ends_word(text[length]) ? text + length : NULL;
}

/* The same for a string or a number that has to be respelled. It reports no error. */
const char *json_match_respelled(struct json_reader *reader, const char *text, struct event *event);

/* `first` is what json_peek gave. The event is padded, and lasts until the next step. */
ALWAYS_INLINE bool json_read_scalar(struct json_reader *reader, char first, struct event *event)
{
    const char *const end = json_match_scalar(reader->input.at, first, event);
    if (LIKELY(end)) {
        reader->input.at = end;
        return true;
    }
    /* A copy, so that the caller's event can stay in registers. */
    struct event slow = { 0 };
    const bool read = json_read_scalar_slowly(reader, &slow);
    *event = slow;
    return read;
}

#endif
