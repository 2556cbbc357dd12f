#include "toon/encode/spec3.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/literal.h"
#include "base/utf8.h"

static bool is_trimmed(const char *character, size_t length)
{
    uint32_t code = 0;
    utf8_decode(character, length, &code);
    return code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x2028 ||
           code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000 || code == 0xFEFF;
}

/* Errs towards quoting: any digit among nothing but the characters of a number, with a point
 * that lacks a digit on one side. */
static bool is_loose_number(const char *text, size_t length)
{
    bool digit = false;
    bool loose_point = false;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.')
            loose_point |=
                i == 0 || i + 1 == length || !is_digit(text[i - 1]) || !is_digit(text[i + 1]);
        else if (is_digit(text[i]))
            digit = true;
        else if (!strchr("+-eE", text[i]))
            return false;
    }
    return digit && loose_point;
}

bool spec3_needs_quotes(const char *text, size_t length)
{
    const size_t last = utf8_boundary(text, length - 1);
    return is_trimmed(text, length) || is_trimmed(text + last, length - last) ||
           is_loose_number(text, length);
}

bool spec3_needs_quoted_key(struct event value)
{
    const char *const end = value.text + value.length;
    const char *at = value.text;
    for (const char *wanted = "[]:"; at && *wanted; wanted++)
        at = memchr(at, *wanted, (size_t)(end - at));
    return at != NULL;
}

/* The decoder looks for a field's colon from the key's unescaped length on, which is still
 * inside the quoted key by one character and one more for each escape. */
static bool has_late_colon(const struct key *key)
{
    ptrdiff_t slack = -1;
    ptrdiff_t escapes = 0;
    for (size_t i = 0; i < key->length; i++) {
        const char byte = key->text[i];
        escapes += byte != '\0' && strchr("\"\\\n\r\t", byte);
        if (byte == ':')
            slack = escapes;
        else if (!utf8_is_continuation(byte))
            slack -= (uint8_t)byte >= 0xF0 ? 2 : 1; /* it counts in UTF-16 */
    }
    return slack >= 0;
}

static bool refuse(struct toon_error *error, const char *what, const char *text, size_t length,
                   const char *why)
{
    error_set(error, TOON_EINPUT, "TOON 3.0 cannot carry the %s '%.*s': its decoder %s", what,
              error_quotable(text, length), text, why);
    return error_hint(error, "change the %s, or leave out --spec 3", what);
}

bool spec3_check_key(const struct key *key, enum key_use use, struct toon_error *error)
{
    const char *why = NULL;
    if (key->length == strlen("__proto__") && memcmp(key->text, "__proto__", key->length) == 0)
        why = "drops it";
    else if (use == KEY_OF_ARRAY && key->length == 0)
        why = "refuses an array under the empty key";
    else if (use == KEY_OF_FIELD && !key->bare && has_late_colon(key))
        why = "ends the key at its last colon";
    return !why || refuse(error, "key", key->text, key->length, why);
}

bool spec3_check_number(struct event number, struct toon_error *error)
{
    /* Every magnitude below this one rounds to a finite double. */
    static const char overflow[] = "17976931348623158";
    enum { LARGEST_EXPONENT = 308, LONGEST_EXPONENT = sizeof "e+308" - 1 };
    const char *digits = number.text + (number.text[0] == '-');
    const char *const end = number.text + number.length;
    const char *const mark = memchr(digits, 'e', (size_t)(end - digits));
    ptrdiff_t exponent = end - digits - 1;
    if (mark && mark[1] == '-')
        return true;
    if (mark)
        exponent = end - mark > LONGEST_EXPONENT ? PTRDIFF_MAX : strtol(mark + 1, NULL, 10);
    else if (memchr(digits, '.', (size_t)(end - digits)))
        return true;

    bool finite = exponent < LARGEST_EXPONENT;
    for (const char *limit = overflow; exponent == LARGEST_EXPONENT && *limit; limit++, digits++) {
        digits += *digits == '.';
        if (*digits != *limit) {
            finite = *digits == 'e' || *digits < *limit;
            break;
        }
    }
    return finite || refuse(error, "number", number.text, number.length, "reads it as text");
}
