#include "reply/values.h"

#include "base/number.h"
#include "tree/node.h"

bool fraction_spell(struct span text, char number[FRACTION_SIZE])
{
    text = span_trim(span_inside(text, 0, span_ends(text, "```") ? 3 : 0));
    /* A mark on one side only may have opened before the row's first cell. */
    while (text.length > 2 && byte_is_among(text.text[0], "*`\"") &&
           text.text[0] == text.text[text.length - 1])
        text = span_inside(text, 1, 1);
    const bool percent = span_ends(text, "%");
    text = span_trim(span_inside(text, 0, percent));
    if (text.length + sizeof "0e-2" > FRACTION_SIZE || span_find(text, '\0'))
        return false;
    snprintf(number, FRACTION_SIZE, "%s%.*s%s", span_starts(text, ".") ? "0" : "", (int)text.length,
             text.text, percent ? "e-2" : "");
    return number_is_valid(number, strlen(number));
}

static cJSON *create(struct row *row, enum toon_event_type type, struct span text)
{
    struct buffer scratch = { 0 };
    cJSON *const node = node_create(token_of(type, text.text, text.length, SPELLING_RAW), NULL, 0,
                                    TREE_NUMBERS_AS_TEXT, &scratch, row->error);
    buffer_free(&scratch);
    return node;
}

static cJSON *fraction_of(struct row *row, struct span text)
{
    char number[FRACTION_SIZE];
    if (!fraction_spell(text, number))
        return create(row, TOON_STRING, text);
    row->repairs |= span_is(text, number) ? 0 : REPAIR_FRACTION;
    struct buffer canonical = { 0 };
    cJSON *node = NULL;
    if (number_canonical(number, strlen(number), &canonical))
        node = create(row, TOON_NUMBER, (struct span){ canonical.bytes, canonical.length });
    else
        error_memory(row->error);
    buffer_free(&canonical);
    return node;
}

static bool is_between(struct span text, char open, char close)
{
    return text.length >= 2 && text.text[0] == open && text.text[text.length - 1] == close &&
           !span_find(span_inside(text, 1, 1), close);
}

static bool add_item(struct row *row, cJSON *list, struct span item, bool unquote)
{
    item = span_trim(item);
    if (unquote && item.length > 0 && byte_is_among(item.text[0], "\"'`")) {
        if (!is_between(item, item.text[0], item.text[0]))
            return row_fail(row, "a quote in a list is not closed");
        item = span_inside(item, 1, 1);
        row->repairs |= REPAIR_LIST;
    }
    return cJSON_AddItemToArray(list, create(row, TOON_STRING, item));
}

static cJSON *list_of(struct row *row, struct span text, const char *separators)
{
    const bool bracketed = is_between(text, '[', ']');
    const bool unquote = bracketed || row->syntax.quotes;
    row->repairs |= bracketed ? REPAIR_LIST : 0;
    text = span_inside(text, bracketed, bracketed);
    cJSON *const list = create(row, TOON_ARRAY, text);
    const char *start = text.text;
    for (const char *at = start; list && at <= span_end(text); at++) {
        if (at < span_end(text) && !byte_is_among(*at, separators))
            continue;
        if (!add_item(row, list, span_between(start, at), unquote)) {
            cJSON_Delete(list);
            return NULL;
        }
        start = at + 1;
    }
    return list;
}

cJSON *value_of(struct row *row, enum column_kind kind, struct span text, const char *separators)
{
    if (kind == COLUMN_FRACTION)
        return fraction_of(row, text);
    return kind == COLUMN_LIST ? list_of(row, span_trim(text), separators)
                               : create(row, TOON_STRING, text);
}

bool is_placeholder(struct span text, const char *name)
{
    return is_between(text, '<', '>') || is_between(text, '[', ']') || is_between(text, '{', '}') ||
           span_is(text, "...") || span_is(text, "…") || span_is(text, name);
}
