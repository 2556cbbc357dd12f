#include "find/heading.h"

#include "find/prose.h"

#define DELIMITERS ",|\t"
#define EMPHASIS "*` "
#define KEY_ENDS "[{:\"*`" DELIMITERS

const char *past_string(const char *quote, const char *end)
{
    for (const char *at = quote + 1; at < end; at++) {
        if (*at == '"')
            return at + 1;
        at += *at == '\\' && at + 1 < end;
    }
    return NULL;
}

/* Returns whether there were any. */
ALWAYS_INLINE bool take_any(struct span *rest, const char *bytes)
{
    const size_t length = rest->length;
    while (rest->length > 0 && byte_is_among(rest->text[0], bytes))
        *rest = span_inside(*rest, 1, 0);
    return rest->length < length;
}

/* Leaves the blanks or emphasis that end it. */
static void take_key(struct span *rest, struct heading *heading)
{
    const char *const end = span_end(*rest);
    const char *at = span_starts(*rest, "\"") ? past_string(rest->text, end) : NULL;
    if (!at) {
        for (at = rest->text; at < end && (is_letter(*at) || !byte_is_among(*at, KEY_ENDS));)
            at++;
        while (at > rest->text && at[-1] == ' ')
            at--;
    }
    heading->key = span_between(rest->text, at);
    *rest = span_between(at, end);
}

static bool take_brackets(struct span *rest, struct heading *heading)
{
    heading->old_syntax = take_any(rest, "# ");
    for (; rest->length > 0 && is_digit(rest->text[0]); *rest = span_inside(*rest, 1, 0)) {
        heading->counted = true;
        if (heading->count < UINT32_MAX / 16)
            heading->count = heading->count * 10 + (uint32_t)(rest->text[0] - '0');
    }
    if (!heading->counted)
        take_any(rest, "<Nn>?");
    heading->keyed = span_take(rest, ":");
    heading->old_syntax |= take_any(rest, ", ");
    if (span_take(rest, "|"))
        heading->delimiter = '|';
    else if (span_take(rest, "\t") || span_take(rest, "\\t"))
        heading->delimiter = '\t';
    return span_take(rest, "]");
}

static bool take_fields(struct span *rest, struct heading *heading)
{
    const char *const end = span_end(*rest);
    const char declared = heading->delimiter;
    size_t depth = 1;
    heading->width = 1;
    for (const char *at = rest->text; at && at < end;) {
        if (*at == '}' && --depth == 0) {
            heading->fields = span_between(rest->text, at);
            *rest = span_between(at + 1, end);
            return true;
        }
        depth += *at == '{';
        if (byte_is_among(*at, DELIMITERS)) {
            heading->width++;
            heading->delimiter = *at;
            heading->loose |= *at != declared;
        }
        at = *at == '"' ? past_string(at, end) : at + 1;
    }
    return false;
}

static struct heading parse(struct span rest, struct heading heading)
{
    const struct heading none = { .kind = HEADING_NONE };
    take_key(&rest, &heading);
    heading.loose |= take_any(&rest, EMPHASIS);
    const bool bracketed = span_take(&rest, "[");
    if (bracketed && !take_brackets(&rest, &heading))
        return none;
    heading.loose |= take_any(&rest, " ");
    const bool braced = span_take(&rest, "{");
    if (braced && !take_fields(&rest, &heading))
        return none;
    heading.loose |= take_any(&rest, EMPHASIS);
    const bool colon = span_take(&rest, ":");
    heading.loose |= !colon;
    heading.kind = braced ? HEADING_TABLE : bracketed ? HEADING_ARRAY : HEADING_FIELD;
    if (!braced) {
        heading.glued = rest.length > 0 && rest.text[0] != ' ';
        heading.value = span_strip(rest, " ");
        return colon && (bracketed || heading.key.length > 0) ? heading : none;
    }
    heading.loose |= take_any(&rest, EMPHASIS "\t");
    return rest.length == 0 && (bracketed || colon) ? heading : none;
}

/* A table's header may end a line of prose, or of Markdown. */
static struct heading parse_after_prose(struct span text)
{
    const char *key = span_find(text, '[');
    if (!key || span_starts(text, "# ") || span_find(span_between(text.text, key), '|'))
        return (struct heading){ .kind = HEADING_NONE };
    while (key > text.text && !byte_is_among(key[-1], EMPHASIS ">:"))
        key--;
    return parse(span_between(key, span_end(text)),
                 (struct heading){ .delimiter = ',', .loose = true });
}

struct heading heading_of(struct span text)
{
    struct heading heading = { .delimiter = ',', .dashed = span_take(&text, "- ") };
    text = span_strip(text, " ");
    const bool bold = span_starts(text, "**");
    heading.loose = take_any(&text, EMPHASIS);
    heading = parse(text, heading);
    if (bold && heading.glued && span_take(&heading.value, "**"))
        heading.value = span_trim(heading.value);
    if (heading.kind >= HEADING_ARRAY && !span_starts(text, "#") && !key_is_sentence(heading.key))
        return heading;
    const struct heading late = parse_after_prose(text);
    return late.kind == HEADING_TABLE ? late
           : span_starts(text, "#")   ? (struct heading){ 0 }
                                      : heading;
}

bool heading_is_address(const struct heading *heading)
{
    return heading->kind == HEADING_FIELD && heading->glued &&
           (span_starts(heading->value, "//") || is_digit(span_end(heading->key)[-1]));
}

const char *heading_find_first_row(struct span text)
{
    enum { FEWEST_FIELDS = 3 }; /* fewer may be the start of a sentence about TOON */
    const char *const brace = span_find(text, '}');
    if (!brace || !span_starts(span_between(brace, span_end(text)), "}: "))
        return NULL;
    const struct heading heading = parse(span_between(text.text, brace + 2), (struct heading){ 0 });
    size_t cells = 1;
    for (const char *at = brace; at < span_end(text); at++)
        cells += *at == heading.delimiter;
    return heading.kind == HEADING_TABLE && heading.width >= FEWEST_FIELDS && cells >= heading.width
               ? brace + 3
               : NULL;
}
