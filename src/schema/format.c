/* Dates and times follow RFC 3339, except that the zone may be left out. Pydantic gives local
 * times these formats too, and a model would have to invent one. */
#include "schema/format.h"

#include "base/digits.h"

enum { MINUTES_A_DAY = 24 * 60 };

/* Takes just `digits` digits and then `after`. Returns their number, or -1 if it is over `most`. */
static int take_number(struct span *rest, size_t digits, int most, const char *after)
{
    if (rest->length < digits)
        return -1;
    const uint64_t number = digits_value((struct span){ rest->text, digits }, 10);
    *rest = span_inside(*rest, digits, 0);
    return number <= (uint64_t)most && span_take(rest, after) ? (int)number : -1;
}

static bool take_date(struct span *rest)
{
    static const uint8_t days[] = { 0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
    const int year = take_number(rest, 4, 9999, "-"), month = take_number(rest, 2, 12, "-");
    const bool leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return year >= 0 && month > 0 && take_number(rest, 2, days[month] + leap_day, "") > 0;
}

/* Takes hh:mm. Returns the minutes since midnight, or -1. */
static int take_minutes(struct span *rest, const char *after)
{
    const int hours = take_number(rest, 2, 23, ":"), minutes = take_number(rest, 2, 59, after);
    return hours < 0 || minutes < 0 ? -1 : hours * 60 + minutes;
}

static bool is_date(struct span text)
{
    return take_date(&text) && text.length == 0;
}

static bool is_time(struct span text)
{
    const int minutes = take_minutes(&text, ":"), seconds = take_number(&text, 2, 60, "");
    if (span_take(&text, ".") && take_digits(&text).length == 0)
        return false;
    const int sign = span_take(&text, "+") ? 1 : span_take(&text, "-") ? -1 : 0;
    const int offset = sign ? take_minutes(&text, "") : 0;
    const bool ends = text.length == 0 || (!sign && (span_is(text, "Z") || span_is(text, "z")));
    /* A leap second is the last of a day in UTC. */
    return minutes >= 0 && seconds >= 0 && offset >= 0 && ends &&
           (seconds < 60 || (minutes - sign * offset + 1) % MINUTES_A_DAY == 0);
}

static bool is_date_time(struct span text)
{
    return take_date(&text) && (span_take(&text, "T") || span_take(&text, "t")) && is_time(text);
}

static bool is_uuid(struct span text)
{
    static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    bool fits = text.length == strlen(shape);
    for (size_t i = 0; fits && i < text.length; i++)
        fits = shape[i] == '-' ? text.text[i] == '-' : is_hex_digit(text.text[i]);
    return fits;
}

const struct format *format_next(struct span name, const struct format *after)
{
    static const struct format formats[] = {
        { "date", "a date as YYYY-MM-DD", "1999-12-31", is_date },
        { "time", "a time as hh:mm:ss", "23:59:00", is_time },
        { "date-time", "a date-time as YYYY-MM-DDThh:mm:ss, then any known zone as Z or +hh:mm",
          "1999-12-31T23:59:00", is_date_time },
        { "date-time", "a date-time as YYYY-MM-DDThh:mm:ss+hh:mm", "1999-12-31T23:59:00+01:00",
          is_date_time },
        { "date-time", "a date-time in UTC as YYYY-MM-DDThh:mm:ssZ", "1999-12-31T23:59:00Z",
          is_date_time },
        { "uuid", "a uuid", "01234567-89ab-4cde-8f01-23456789abcd", is_uuid },
        { "duration", "an ISO 8601 duration such as P1DT2H30M", "P1DT2H30M", NULL },
        { "email", "an email address", "name@example.org", NULL },
        { "uri", "an absolute uri", "https://example.org/", NULL },
        { "ipv4", "an ipv4 address", "192.0.2.1", NULL },
        { "ipv6", "an ipv6 address", "2001:db8::1", NULL },
    };
    const struct format *const end = formats + COUNT_OF(formats);
    for (const struct format *format = after ? after + 1 : formats; name.length > 0 && format < end;
         format++)
        if (span_is(name, format->name))
            return format;
    return NULL;
}
