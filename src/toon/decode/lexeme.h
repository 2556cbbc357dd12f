/* Keys and values within a line. */
#ifndef TOON_DECODE_LEXEME_H
#define TOON_DECODE_LEXEME_H

#include "base/escape.h"
#include "base/literal.h"
#include "base/number.h"
#include "toon/decode/decoder.h"

/* In place of a delimiter, for a value that takes the rest of its line. */
#define NO_DELIMITER '\n'

/* Unquotes and unescapes a key that is whole in the window, and trimmed. */
bool lexeme_parse_key(struct decoder *decoder, const char *text, size_t length, struct event *key);

/* Adds the key in the `length` bytes at `at` to the set, and passes it. NULL on failure. */
struct key *lexeme_read_key(struct decoder *decoder, struct key_set *keys, size_t length);

bool lexeme_read_value_slowly(struct decoder *decoder, char delimiter, char other_stop,
                              struct event *value);

/* Where `key` ends, if it comes next as it was written last time. */
ALWAYS_INLINE const char *lexeme_match_key(const char *at, const struct key *key)
{
    if (LIKELY(!key->quoted))
        return key->bare && scan_equal(at, key->text, key->length) ? at + key->length : NULL;
    const bool same = key->clean && *at == '"' && scan_equal(at + 1, key->text, key->length) &&
                      at[1 + key->length] == '"';
    return same ? at + key->length + 2 : NULL;
}

ALWAYS_INLINE bool lexeme_may_be_number(char first)
{
    return is_digit(first) || first == '-';
}

/* Where the unquoted value at `text` ends, unless it needs trimming or respelling. */
ALWAYS_INLINE const char *lexeme_match_unquoted(const char *text, char delimiter, char other_stop,
                                                struct event *value)
{
    if (lexeme_may_be_number(*text)) {
        const size_t length = number_match_canonical(text);
        *value = event_of(TOON_NUMBER, text, length, SPELLING_CLEAN);
        if (LIKELY(length && (text[length] == delimiter || (uint8_t)text[length] < ' ')))
            return text + length;
    }
    const char *const end = scan_to_either(text, delimiter, other_stop);
    const size_t length = (size_t)(end - text);
    if (UNLIKELY(length - 1 >= TOON_MAX_TOKEN || *text == ' ' || end[-1] == ' ' ||
                 (lexeme_may_be_number(*text) && number_is_valid(text, length))))
        return NULL;
    *value = event_of(literal_type(text, length), text, length, SPELLING_CLEAN);
    return end;
}

/* Reads up to the delimiter, `other_stop` or the end of the line, and leaves `at` there. The
 * event lasts until the input moves on. */
ALWAYS_INLINE bool lexeme_read_value(struct decoder *decoder, char delimiter, char other_stop,
                                     struct event *value)
{
    const char *const text = decoder->input.at;
    const char *const end = *text == '"'
                                ? escape_match_string(text, value)
                                : lexeme_match_unquoted(text, delimiter, other_stop, value);
    if (LIKELY(end && (*end == delimiter || *end == '\n'))) {
        decoder->input.at = end;
        return true;
    }
    if (end && memcmp(end, "\r\n", 2) == 0) {
        decoder->input.at = end + 1;
        return true;
    }
    /* A copy, so that the caller's event can stay in registers. */
    struct event slow = { 0 };
    const bool read = lexeme_read_value_slowly(decoder, delimiter, other_stop, &slow);
    *value = slow;
    return read;
}

#endif
