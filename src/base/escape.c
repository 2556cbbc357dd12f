#include "base/escape.h"

#include "base/literal.h"
#include "base/utf8.h"

enum { UNICODE_ESCAPE = sizeof "\\u0000" - 1 };

static bool read_hex(const char *escape, const char *end, uint32_t *unit)
{
    if (end - escape < UNICODE_ESCAPE || escape[0] != '\\' || escape[1] != 'u')
        return false;
    *unit = 0;
    bool valid = true;
    for (size_t i = 2; i < UNICODE_ESCAPE; i++) {
        const uint8_t byte = (uint8_t)escape[i];
        valid &= is_digit(escape[i]) | ((uint8_t)((byte | 0x20) - 'a') < 6);
        *unit = *unit << 4 | ((byte & 0xFU) + (byte >> 6) * 9U);
    }
    return valid;
}

/* Returns why the escape is refused, or NULL. */
static const char *decode_unicode(const char **from, const char *end, enum dialect dialect,
                                  char **to)
{
    uint32_t unit;
    uint32_t low;
    if (!read_hex(*from, end, &unit))
        return "\\u must be followed by four hexadecimal digits";
    if (is_high_surrogate(unit) || is_low_surrogate(unit)) {
        if (dialect != DIALECT_JSON)
            return "TOON has no surrogate escapes; write the character itself";
        if (!is_high_surrogate(unit) || !read_hex(*from + UNICODE_ESCAPE, end, &low) ||
            !is_low_surrogate(low))
            return "an unpaired surrogate is not a character";
        unit = join_surrogates(unit, low);
        *from += UNICODE_ESCAPE;
    }
    *from += UNICODE_ESCAPE;
    *to += utf8_encode(unit, *to);
    return NULL;
}

static const char *decode_escape(const char **from, const char *end, enum dialect dialect,
                                 char **to)
{
    static const char meanings[128] = { ['"'] = '"',  ['\\'] = '\\', ['n'] = '\n', ['r'] = '\r',
                                        ['t'] = '\t', ['/'] = '/',   ['b'] = '\b', ['f'] = '\f' };
    const uint8_t letter = end - *from > 1 ? (uint8_t)(*from)[1] : 0;
    if (letter == 'u')
        return decode_unicode(from, end, dialect, to);
    const bool only_json = letter == '/' || letter == 'b' || letter == 'f';
    if (letter >= sizeof meanings || !meanings[letter] || (only_json && dialect != DIALECT_JSON))
        return "unknown escape; a backslash is written \\\\";
    *(*to)++ = meanings[letter];
    *from += 2;
    return NULL;
}

bool escape_decode(const char *text, size_t length, enum dialect dialect, struct buffer *value,
                   struct escape_fault *fault)
{
    *fault = (struct escape_fault){ text, NULL };
    value->length = 0;
    if (!buffer_reserve(value, length))
        return false;
    const char *const end = text + length;
    char *to = value->bytes;
    while (text < end && !fault->reason) {
        fault->at = text;
        if (*text == '\\') {
            fault->reason = decode_escape(&text, end, dialect, &to);
        } else if ((uint8_t)*text < ' ' && dialect == DIALECT_JSON) {
            fault->reason = "a control character in a string must be escaped";
        } else {
            const char *const stop = scan_to_escape(text + 1);
            const size_t run = (size_t)((stop < end ? stop : end) - text);
            memcpy(to, text, run);
            to += run;
            text += run;
        }
    }
    buffer_set_length(value, (size_t)(to - value->bytes));
    return !fault->reason;
}

bool escape_resolve(struct token *token, struct buffer *value, struct toon_error *error)
{
    struct escape_fault fault;
    if (token->spelling != SPELLING_ESCAPED)
        return true;
    if (!escape_decode(token->text, token->length, DIALECT_TOON, value, &fault))
        return error_memory(error);
    *token = token_of(TOON_STRING, value->bytes, value->length, SPELLING_RAW);
    return true;
}

static bool needs_escape(char byte)
{
    return (uint8_t)byte < ' ' || byte == '"' || byte == '\\';
}

static size_t clean_prefix(const char *text, size_t length)
{
    size_t i = 0;
    for (; length - i >= VECTOR_SIZE; i += VECTOR_SIZE) {
        const uint32_t found = vector_bits(must_escape(vector_load(text + i)));
        if (found)
            return i + lowest_bit(found);
    }
    while (i < length && !needs_escape(text[i]))
        i++;
    return i;
}

bool escape_is_needed(const char *text, size_t length)
{
    return clean_prefix(text, length) < length;
}

static void write_escape(struct output *output, char byte, enum dialect dialect)
{
    static const char letters[] = { ['"'] = '"',  ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r',
                                    ['\t'] = 't', ['\b'] = 'b',  ['\f'] = 'f' };
    const char letter = letters[(uint8_t)byte];
    char *at = output_room(output);
    if (letter && (dialect == DIALECT_JSON || (letter != 'b' && letter != 'f'))) {
        *at++ = '\\';
        *at++ = letter;
    } else if (dialect == DIALECT_TOON_3) {
        *at++ = byte;
    } else {
        const char escape[UNICODE_ESCAPE] = {
            '\\', 'u', '0', '0', (char)('0' + byte / 16), "0123456789abcdef"[byte % 16]
        };
        memcpy(at, escape, sizeof escape);
        at += sizeof escape;
    }
    output->at = at;
}

void escape_write(struct output *output, struct token string, enum dialect dialect)
{
    const char *text = string.text;
    const char *const end = text + string.length;
    output_byte(output, '"');
    while (text < end) {
        size_t run = (size_t)(end - text);
        if (string.spelling == SPELLING_RAW)
            run = clean_prefix(text, run);
        output_bytes(output, text, run);
        for (text += run; text < end && needs_escape(*text); text++)
            write_escape(output, *text, dialect);
    }
    output_byte(output, '"');
}
