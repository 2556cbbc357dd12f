#include "tree/cjson/doubles.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/literal.h"

/* Digits and an exponent, with no point for a locale to disagree about: 15e-1. */
struct decimal {
    char digits[DOUBLE_TEXT - 8];
    size_t count;
    long exponent;
};

/* Reads digits, a point of any spelling, more digits and an exponent. False if too long. */
static bool decimal_parse(const char *text, const char *end, struct decimal *decimal)
{
    *decimal = (struct decimal){ .count = 0 };
    bool past_point = false;
    for (; text < end && *text != 'e'; text++) {
        if (!is_digit(*text)) {
            past_point |= *text != '-';
            continue;
        }
        if (decimal->count == sizeof decimal->digits)
            return false;
        if (decimal->count > 0 || *text != '0')
            decimal->digits[decimal->count++] = *text;
        decimal->exponent -= past_point;
    }
    if (end - text > (ptrdiff_t)strlen("e+308"))
        return false;
    long written = 0;
    for (ptrdiff_t i = 2; i < end - text; i++)
        written = written * 10 + (text[i] - '0');
    decimal->exponent += text < end && text[1] == '-' ? -written : written;
    for (; decimal->count > 0 && decimal->digits[decimal->count - 1] == '0'; decimal->count--)
        decimal->exponent++;
    return true;
}

static size_t decimal_print(const struct decimal *decimal, bool negative, char text[DOUBLE_TEXT])
{
    if (decimal->count == 0)
        return (size_t)snprintf(text, DOUBLE_TEXT, "0");
    return (size_t)snprintf(text, DOUBLE_TEXT, "%s%.*se%ld", negative ? "-" : "",
                            (int)decimal->count, decimal->digits, decimal->exponent);
}

size_t double_to_text(double value, char text[DOUBLE_TEXT])
{
    /* Any DBL_DIG digits survive a normal double, so fewer need no trying. */
    for (int digits = isnormal(value) ? DBL_DIG : 1;; digits++) {
        char printed[DOUBLE_TEXT];
        const int length = snprintf(printed, sizeof printed, "%.*e", digits - 1, value);
        struct decimal decimal;
        decimal_parse(printed, printed + length, &decimal);
        const size_t written = decimal_print(&decimal, value < 0, text);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == value)
            return written;
    }
}

bool double_from_text(const char *text, size_t length, double *value)
{
    struct decimal decimal;
    /* A longer integer would come back with an exponent. */
    const bool long_integer = length - (text[0] == '-') > 21 && !memchr(text, '.', length);
    if (long_integer || !decimal_parse(text, text + length, &decimal) ||
        decimal.count > DBL_DECIMAL_DIG)
        return false;
    char given[DOUBLE_TEXT];
    decimal_print(&decimal, text[0] == '-', given);
    *value = strtod(given, NULL);
    if (decimal.count == 0 || (decimal.count <= DBL_DIG && isnormal(*value)))
        return true;
    char back[DOUBLE_TEXT];
    return isfinite(*value) && double_to_text(*value, back) && strcmp(given, back) == 0;
}
