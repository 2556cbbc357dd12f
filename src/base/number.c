#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/digits.h"
#include "base/hash.h"

enum {
    PLAIN_DIGITS = 21,    /* below 1e21 a number is written without an exponent, */
    PLAIN_ZEROS = 5,      /* and from 0.000001 */
    EXPONENT_DIGITS = 18, /* an int64_t holds this many */
};

struct parts {
    bool negative, negative_exponent;
    struct span whole, fraction, exponent;
};

static bool split(const char *text, size_t length, struct parts *parts)
{
    struct span rest = { text, length };
    *parts = (struct parts){ .fraction = { text + length, 0 }, .exponent = { text + length, 0 } };
    parts->negative = span_take(&rest, "-");
    parts->whole = take_digits(&rest);
    if (parts->whole.length == 0 || (parts->whole.text[0] == '0' && parts->whole.length > 1))
        return false;
    if (span_take(&rest, ".") && (parts->fraction = take_digits(&rest)).length == 0)
        return false;
    if (span_take(&rest, "e") || span_take(&rest, "E")) {
        parts->negative_exponent = !span_take(&rest, "+") && span_take(&rest, "-");
        if ((parts->exponent = take_digits(&rest)).length == 0)
            return false;
    }
    return rest.length == 0;
}

bool number_is_valid(const char *text, size_t length)
{
    struct parts parts;
    return split(text, length, &parts);
}

static void drop_leading_zeros(struct span *digits)
{
    for (; digits->length > 0 && digits->text[0] == '0'; digits->length--)
        digits->text++;
}

static void drop_trailing_zeros(struct span *digits)
{
    while (digits->length > 0 && digits->text[digits->length - 1] == '0')
        digits->length--;
}

static char *put(char *to, struct span digits)
{
    memcpy(to, digits.text, digits.length);
    return to + digits.length;
}

/* Makes a gap of `count` bytes at `at`, filled with `byte`, in text that stops at `end`. */
static char *insert(char *at, char *end, char byte, size_t count)
{
    memmove(at + count, at, (size_t)(end - at));
    memset(at, byte, count);
    return end + count;
}

/* Adds to a magnitude too large for an integer, and so far larger than the change. */
static char *put_sum(char *to, struct span magnitude, int64_t change)
{
    *to = '0';
    char *end = put(to + 1, magnitude);
    for (char *digit = end - 1; change != 0; digit--) {
        const int64_t sum = *digit - '0' + change;
        const int64_t kept = (sum % 10 + 10) % 10;
        *digit = (char)('0' + kept);
        change = (sum - kept) / 10;
    }
    struct span sum = { to, (size_t)(end - to) };
    drop_leading_zeros(&sum);
    memmove(to, sum.text, sum.length);
    return to + sum.length;
}

static int64_t exponent_of(const struct parts *parts)
{
    int64_t exponent = 0;
    for (size_t i = 0; i < parts->exponent.length && i < EXPONENT_DIGITS; i++)
        exponent = exponent * 10 + (parts->exponent.text[i] - '0');
    return parts->negative_exponent ? -exponent : exponent;
}

/* [first, end) are the significant digits, and `point` of them stood before the decimal point. */
static char *place_point(char *first, char *end, int64_t point, const struct parts *parts)
{
    const int64_t count = end - first;
    const bool huge = parts->exponent.length > EXPONENT_DIGITS;
    point += huge ? 0 : exponent_of(parts);

    if (huge || point > PLAIN_DIGITS || point < -PLAIN_ZEROS) {
        if (count > 1)
            end = insert(first + 1, end, '.', 1);
        if (!huge)
            return end + sprintf(end, "e%+" PRId64, point - 1);
        *end++ = 'e';
        *end++ = parts->negative_exponent ? '-' : '+';
        return put_sum(end, parts->exponent, parts->negative_exponent ? 1 - point : point - 1);
    }
    if (point >= count)
        return insert(end, end, '0', (size_t)(point - count));
    if (point > 0)
        return insert(first + point, end, '.', 1);
    end = insert(first, end, '0', (size_t)(2 - point));
    first[1] = '.';
    return end;
}

/* Leaves the digits from the first that is not 0. Returns how many stand before the point. */
static int64_t drop_zeros(struct parts *parts)
{
    drop_leading_zeros(&parts->exponent);
    drop_leading_zeros(&parts->whole);
    drop_trailing_zeros(&parts->fraction);
    if (parts->whole.length > 0)
        return (int64_t)parts->whole.length;
    const size_t count = parts->fraction.length;
    drop_leading_zeros(&parts->fraction);
    return -(int64_t)(count - parts->fraction.length);
}

static char *respell(char *to, struct parts parts)
{
    const bool integer = parts.fraction.length == 0 && parts.exponent.length == 0;
    const int64_t point = drop_zeros(&parts);
    if (parts.whole.length + parts.fraction.length == 0) {
        *to = '0';
        return to + 1;
    }
    if (parts.negative)
        *to++ = '-';
    if (integer)
        return put(to, parts.whole);
    if (parts.fraction.length == 0)
        drop_trailing_zeros(&parts.whole);
    return place_point(to, put(put(to, parts.whole), parts.fraction), point, &parts);
}

bool number_canonical(const char *text, size_t length, struct buffer *canonical)
{
    struct parts parts;
    split(text, length, &parts);
    canonical->length = 0;
    if (!buffer_reserve(canonical, length + PLAIN_DIGITS + EXPONENT_DIGITS))
        return false;
    buffer_set_length(canonical, (size_t)(respell(canonical->bytes, parts) - canonical->bytes));
    return true;
}

/* 0.DIGITS times ten to the power `point`. */
struct magnitude {
    struct parts parts;
    size_t digits;
    int64_t point;
    int sign;
};

static struct magnitude magnitude_of(struct span number)
{
    struct magnitude result;
    struct parts *const parts = &result.parts;
    split(number.text, number.length, parts);
    result.point = drop_zeros(parts);
    result.point += exponent_of(parts);
    if (parts->fraction.length == 0)
        drop_trailing_zeros(&parts->whole);
    result.digits = parts->whole.length + parts->fraction.length;
    result.sign = result.digits == 0 ? 0 : parts->negative ? -1 : 1;
    return result;
}

static int digit_at(const struct magnitude *number, size_t place)
{
    const struct parts *const parts = &number->parts;
    if (place < parts->whole.length)
        return parts->whole.text[place];
    return place < number->digits ? parts->fraction.text[place - parts->whole.length] : '0';
}

int number_compare(struct span a, struct span b)
{
    const struct magnitude x = magnitude_of(a), y = magnitude_of(b);
    if (x.sign != y.sign)
        return x.sign - y.sign;
    int order = (x.point > y.point) - (x.point < y.point);
    for (size_t i = 0; order == 0 && (i < x.digits || i < y.digits); i++)
        order = digit_at(&x, i) - digit_at(&y, i);
    return x.sign * order;
}

bool number_is_integer(struct span number)
{
    const struct magnitude magnitude = magnitude_of(number);
    return magnitude.sign == 0 || magnitude.point >= (int64_t)magnitude.digits;
}

bool number_is_multiple(struct span number, struct span divisor)
{
    enum { MOST_DIGITS = 18, MOST_TENS = 64 }; /* more tens supply no factor that is lacking */
    const struct magnitude x = magnitude_of(number), y = magnitude_of(divisor);
    const int64_t tens = (x.point - (int64_t)x.digits) - (y.point - (int64_t)y.digits);
    uint64_t modulus = 0, remainder = 0;
    for (size_t i = 0; i < y.digits && y.digits <= MOST_DIGITS; i++)
        modulus = modulus * 10 + (uint64_t)(digit_at(&y, i) - '0');
    if (modulus == 0 || tens < 0)
        return modulus > 0 && x.sign == 0;
    for (size_t i = 0; i < x.digits + (size_t)(tens < MOST_TENS ? tens : MOST_TENS); i++)
        remainder = (remainder * 10 + (uint64_t)(digit_at(&x, i) - '0')) % modulus;
    return remainder == 0;
}

/* Written without a point, since a program that calls the library may have set a locale. */
long double number_value(struct span number)
{
    enum { MOST_DIGITS = 32 }; /* further ones could not change the value */
    const struct magnitude x = magnitude_of(number);
    const size_t count = x.digits < MOST_DIGITS ? x.digits : MOST_DIGITS;
    char text[MOST_DIGITS + sizeof "e-9223372036854775808"];
    for (size_t i = 0; i < count; i++)
        text[i] = (char)digit_at(&x, i);
    snprintf(text + count, sizeof text - count, "e%" PRId64, x.point - (int64_t)count);
    return x.sign == 0 ? 0 : x.sign * strtold(text, NULL);
}

uint64_t number_hash(uint64_t seed, struct span number)
{
    const struct magnitude x = magnitude_of(number);
    uint64_t hash = seed + (uint64_t)(x.sign * (2 * x.point + 1));
    for (size_t i = 0; i < x.digits; i++)
        hash = hash_mix(hash ^ seed, HASH_GOLDEN_RATIO) + (uint64_t)digit_at(&x, i);
    return hash;
}
