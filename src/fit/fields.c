#include "fit/fields.h"

#include "fit/segment.h"

enum { LONGEST_FIELD = UINT16_MAX };

static bool is_in_word(char byte)
{
    return is_alphanumeric(byte) || (uint8_t)byte >= 0x80;
}

/* FNV-1a. */
static uint32_t hash_byte(uint32_t hash, char byte)
{
    return (hash ^ ((uint8_t)byte | ('a' ^ 'A'))) * UINT32_C(0x01000193);
}

void split_words(struct span text, struct words *words)
{
    const char *const end = text.text + (text.length < LONGEST_FIELD ? text.length : LONGEST_FIELD);
    size_t count = 0;
    for (const char *at = text.text; at < end && count < MOST_WORDS; at += at < end) {
        const char *const start = at;
        uint32_t hash = UINT32_C(0x811C9DC5), digits = 0;
        for (; at < end && is_in_word(*at); at++) {
            hash = hash_byte(hash, *at);
            digits += is_digit(*at);
        }
        words->at[count] =
            (struct unit_word){ start, hash, (uint16_t)(at - start), (uint16_t)digits };
        count += at > start;
    }
    words->count = count;
}

static bool holds_nothing(const struct node *value)
{
    return value->type <= TOON_FALSE || value->length == 0 ||
           (value->type == TOON_NUMBER && span_is(node_text(value), "0"));
}

static void value_fields(const struct node *value, uint32_t column, bool is_whole,
                         struct field_visitor visitor)
{
    if (value->name) {
        const struct span key = name_text(value->name);
        column = 0;
        for (size_t i = 0; i < key.length; i++)
            column = hash_byte(column, key.text[i]);
        visitor.take(visitor.context,
                     &(struct unit_field){
                         key, 0, holds_nothing(value) ? FIELD_KEY_OF_NOTHING : FIELD_KEY });
    }
    if (!is_whole)
        return;
    if (!node_is_container(value))
        visitor.take(visitor.context, &(struct unit_field){ node_text(value), column, FIELD_CELL });
    NODE_EACH (item, value)
        value_fields(item, mix(column, (uint32_t)(item - value->items) * (column == 0)), true,
                     visitor);
}

void unit_fields(const struct unit *unit, struct field_visitor visitor)
{
    struct span text = unit_text(unit);
    if (unit->role == ROLE_VALUE)
        value_fields(unit->node, unit->node->type == TOON_ARRAY ? 0 : unit->parent,
                     unit->count == 0, visitor);
    else if (unit->role != ROLE_TABLE_ROW)
        visitor.take(visitor.context, &(struct unit_field){ text, 0, FIELD_LINE });
    else
        for (uint32_t column = 0; text.length > 0; column++)
            visitor.take(visitor.context,
                         &(struct unit_field){ take_cell(&text, unit->delimiter),
                                               mix(unit->parent, column), FIELD_CELL });
}
