#include "reply/withdrawal.h"

void answer_keys_add(struct answer_keys *keys, const struct node *value)
{
    if (value->type == TOON_ARRAY && value->length > 0)
        answer_keys_add(keys, value->items);
    if (value->type != TOON_OBJECT)
        return;
    NODE_EACH (member, value)
        if (keys->count < COUNT_OF(keys->names))
            keys->names[keys->count++] = member->name;
    NODE_EACH (member, value)
        if (member->type == TOON_ARRAY)
            answer_keys_add(keys, member);
}

/* One of `ends` must follow the key. */
static bool starts_with_key(struct span text, const struct answer_keys *keys, const char *ends)
{
    for (size_t i = 0; i < keys->count; i++) {
        const struct span key = name_text(keys->names[i]);
        if (text.length > key.length && memcmp(text.text, key.text, key.length) == 0 &&
            byte_is_among(text.text[key.length], ends))
            return true;
    }
    return false;
}

static bool quotes_field(struct span text, const struct answer_keys *keys)
{
    for (const char *tick; (tick = span_find(text, '`'));) {
        text = span_between(tick + 1, span_end(text));
        if (starts_with_key(text, keys, ":"))
            return true;
    }
    return false;
}

bool restates_answer(struct span text, const struct answer_keys *keys)
{
    if (quotes_field(text, keys))
        return true;
    for (const char *open; (open = span_find(text, keys->count > 0 ? '{' : '['));) {
        text = span_between(open + 1, span_end(text));
        while (text.length > 0 && is_blank(text.text[0]))
            text = span_inside(text, 1, 0);
        const bool quoted = span_take(&text, "\"") || span_take(&text, "'");
        if (keys->count > 0 ? starts_with_key(text, keys, "\"':") : quoted)
            return true;
    }
    return false;
}

bool tells_of_empty_answer(const struct text_line *line, const struct candidate *answer)
{
    const struct span text = span_strip(line->text, ".!*`} ");
    const size_t length = span_ends(text, "[]") ? 2 : span_ends(text, "[ ]") ? 3 : 0;
    const bool glued =
        length < text.length && !byte_is_among(text.text[text.length - length - 1], " `*:");
    if ((length == 0 || glued) && !span_ends(text, "[0]:") && !span_ends(text, "[0|]:"))
        return false;
    const struct span key = heading_of(line->text).key;
    const bool is_field = line->kind != HEADING_NONE && is_identifier(key.text, key.length) &&
                          !is_capital(key.text[0]);
    return line->enclosure != IN_CODE && line->indent <= answer->first->indent &&
           !(is_field && answer->key.length > 0);
}
