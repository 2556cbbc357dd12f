#include "base/escape.h"

#include "base/utf8.h"

/* Above 0xFFFF unless there are four hexadecimal digits. */
ALWAYS_INLINE uint32_t read_hex(const char *digits)
{
    /* One more than each digit's value. */
    static const uint8_t values[256] = {
        ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
        ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
        ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
        ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
    };
    const uint8_t *const byte = (const uint8_t *)digits;
    return (values[byte[0]] - 1U) << 12 | (values[byte[1]] - 1U) << 8 |
           (values[byte[2]] - 1U) << 4 | (values[byte[3]] - 1U);
}

/* These return why the escape is refused, or NULL. */
ALWAYS_INLINE const char *decode_unicode(const char **from, enum dialect dialect, char **to)
{
    uint32_t code = read_hex(*from + 2);
    if (UNLIKELY(code > 0xFFFF))
        return "\\u must be followed by four hexadecimal digits";
    if (is_high_surrogate(code) || is_low_surrogate(code)) {
        const char *const next = *from + UNICODE_ESCAPE;
        if (dialect != DIALECT_JSON)
            return "TOON has no surrogate escapes; write the character itself";
        if (!is_high_surrogate(code) || memcmp(next, "\\u", 2) != 0 ||
            !is_low_surrogate(read_hex(next + 2)))
            return "an unpaired surrogate is not a character";
        code = join_surrogates(code, read_hex(next + 2));
        *from = next;
    }
    *from += UNICODE_ESCAPE;
    *to += utf8_encode(code, *to);
    return NULL;
}

ALWAYS_INLINE const char *decode_escape(const char **from, enum dialect dialect, char **to)
{
    static const char meanings[256] = { ['"'] = '"',  ['\\'] = '\\', ['n'] = '\n', ['r'] = '\r',
                                        ['t'] = '\t', ['/'] = '/',   ['b'] = '\b', ['f'] = '\f' };
    const uint8_t letter = (uint8_t)(*from)[1];
    if (letter == 'u')
        return decode_unicode(from, dialect, to);
    if (!meanings[letter] ||
        (dialect != DIALECT_JSON && (letter == '/' || letter == 'b' || letter == 'f')))
        return "unknown escape; a backslash is written \\\\";
    *(*to)++ = meanings[letter];
    *from += 2;
    return NULL;
}

bool escape_decode(const char *text, const char *end, enum dialect dialect, struct buffer *value,
                   struct escape_stop *stop)
{
    value->length = 0;
    if (!buffer_reserve(value, (size_t)(end - text)))
        return false;
    char *to = value->bytes;
    const char *fault = NULL;
    while (!fault) {
        if (*text == '\\') {
            fault = decode_escape(&text, dialect, &to);
        } else if (*text != '"' && (uint8_t)*text >= ' ') {
            const uint64_t found = vector_bits(must_escape(vector_load(text)));
            const size_t run = lowest_bit(found | UINT64_C(1) << VECTOR_SIZE);
            memcpy(to, text, VECTOR_SIZE);
            to += run;
            text += run;
        } else if (*text == '"' || *text == '\n' || text == end ||
                   (*text == '\r' && dialect == DIALECT_JSON)) {
            break;
        } else if (dialect != DIALECT_JSON) {
            *to++ = *text++;
        } else {
            fault = "a control character in a string must be escaped";
        }
    }
    buffer_set_length(value, (size_t)(to - value->bytes));
    *stop = (struct escape_stop){ text, fault };
    return true;
}

bool escape_resolve(struct event *event, struct buffer *value, struct toon_error *error)
{
    struct escape_stop stop;
    if (event->spelling != SPELLING_ESCAPED)
        return true;
    if (!escape_decode(event->text, event->text + event->length, DIALECT_TOON, value, &stop))
        return error_memory(error);
    *event = event_of(TOON_STRING, value->bytes, value->length, SPELLING_RAW);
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

ALWAYS_INLINE void write_escape(struct output *output, char byte, enum dialect dialect)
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
        at = escape_put_unit(at, (uint8_t)byte);
    }
    output->at = at;
}

void escape_write_inside(struct output *output, struct event string, enum dialect dialect)
{
    const char *text = string.text;
    const char *const end = text + string.length;
    while (text < end) {
        size_t run = (size_t)(end - text);
        if (string.spelling == SPELLING_RAW)
            run = clean_prefix(text, run);
        output_bytes(output, text, run);
        for (text += run; text < end && needs_escape(*text); text++)
            write_escape(output, *text, dialect);
    }
}

void escape_write(struct output *output, struct event string, enum dialect dialect)
{
    output_byte(output, '"');
    escape_write_inside(output, string, dialect);
    output_byte(output, '"');
}
