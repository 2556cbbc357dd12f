/* What a schema says of a value as it is. */
#include <stdlib.h>

#include "base/hash.h"
#include "base/number.h"
#include "schema/format.h"
#include "schema/pattern.h"

enum schema_type schema_type_of(const struct node *value)
{
    static const uint8_t types[] = {
        [TOON_NULL] = SCHEMA_NULL,     [TOON_FALSE] = SCHEMA_BOOLEAN, [TOON_TRUE] = SCHEMA_BOOLEAN,
        [TOON_STRING] = SCHEMA_STRING, [TOON_OBJECT] = SCHEMA_OBJECT, [TOON_ARRAY] = SCHEMA_ARRAY,
    };
    if (value->type == TOON_NUMBER)
        return number_is_integer(node_text(value)) ? SCHEMA_INTEGER : SCHEMA_FRACTION;
    return (enum schema_type)types[value->type];
}

/* Unlike nodes_equal, across trees, and whatever the order of members or a number's spelling. */
static bool is_same_value(const struct node *a, const struct node *b, struct schema_work *work)
{
    if (!b || a->type != b->type)
        return false;
    if (a->type == TOON_NUMBER)
        return number_compare(node_text(a), node_text(b)) == 0;
    if (!node_is_container(a))
        return span_equal(node_text(a), node_text(b));
    for (uint32_t i = 0; a->length == b->length && i < a->length; i++) {
        const bool in_place = a->type == TOON_ARRAY || a->items[i].name == b->items[i].name;
        if (!schema_spend(work, in_place ? 1 : b->length) ||
            !is_same_value(a->items + i,
                           in_place ? b->items + i : node_member(b, name_text(a->items[i].name)),
                           work))
            return false;
    }
    return a->length == b->length;
}

static bool is_among_choices(const struct node *choices, const struct node *value,
                             struct schema_work *work)
{
    NODE_EACH (choice, choices)
        if (is_same_value(choice, value, work))
            return true;
    return false;
}

/* Equal for what is_same_value takes as equal. */
static uint64_t hash_value(const struct node *value, uint64_t seed, struct schema_work *work)
{
    uint64_t hash = seed + value->type;
    schema_spend(work, 1);
    if (value->type == TOON_STRING)
        return hash_text(hash, value->text, value->length);
    if (value->type == TOON_NUMBER)
        return number_hash(hash, node_text(value));
    NODE_EACH (item, value) {
        const uint64_t inner = hash_value(item, seed, work);
        hash = value->type == TOON_ARRAY
                   ? hash_mix(hash + inner, HASH_GOLDEN_RATIO)
                   : hash + hash_text(inner, item->name->key.text, item->name->key.length);
    }
    return hash;
}

struct hashed {
    uint64_t hash;
    const struct node *value;
};

static int compare_hashes(const void *a, const void *b)
{
    const struct hashed *const x = a, *const y = b;
    return (x->hash > y->hash) - (x->hash < y->hash);
}

static bool has_unique_items(const struct node *array, struct schema_work *work)
{
    struct hashed *const items = calloc((size_t)array->length + 1, sizeof *items);
    const uint64_t seed = hash_seed();
    bool unique = true;
    if (!items) {
        work->steps = 0;
        return error_memory(work->error);
    }
    for (uint32_t i = 0; i < array->length; i++)
        items[i] = (struct hashed){ hash_value(array->items + i, seed, work), array->items + i };
    qsort(items, array->length, sizeof *items, compare_hashes);
    for (uint32_t i = 1; unique && i < array->length; i++)
        for (uint32_t j = i; unique && j > 0 && items[j - 1].hash == items[i].hash; j--)
            unique =
                !is_same_value(items[j - 1].value, items[i].value, work) && schema_spend(work, 1);
    free(items);
    return unique && work->steps > 0;
}

static bool has_size(struct schema_size size, uint64_t count)
{
    return count >= size.least && (size.beyond == 0 || count < size.beyond);
}

static bool accepts_number(const struct schema *schema, struct span number)
{
    return (!schema->minimum.text || number_compare(number, schema->minimum) >= 0) &&
           (!schema->maximum.text || number_compare(number, schema->maximum) <= 0) &&
           (!schema->above.text || number_compare(number, schema->above) > 0) &&
           (!schema->below.text || number_compare(number, schema->below) < 0) &&
           (!schema->multiple_of.text || number_is_multiple(number, schema->multiple_of));
}

static bool accepts_text(const struct schema *schema, struct span text, struct schema_work *work)
{
    const struct format *const format =
        schema->format.text ? format_next(schema->format, NULL) : NULL;
    return has_size(schema->characters, scan_count_characters(text.text, text.length)) &&
           (!format || !format->accepts || format->accepts(text)) &&
           (!schema->pattern || pattern_matches(schema->pattern, text, work));
}

static bool accepts_names(const struct schema *names, const struct node *object,
                          struct schema_work *work)
{
    for (uint32_t i = 0; names && i < object->length; i++) {
        const struct span name = name_text(object->items[i].name);
        const struct node key = { .text = name.text,
                                  .length = (uint32_t)name.length,
                                  .type = TOON_STRING };
        if (!schema_accepts(names, &key, work))
            return false;
    }
    return true;
}

bool schema_accepts_outside(const struct schema *schema, const struct node *value,
                            struct schema_work *work)
{
    if ((schema->refused & schema_type_of(value)) ||
        (schema->choices && !is_among_choices(schema->choices, value, work)))
        return false;
    switch (value->type) {
    case TOON_NUMBER:
        return accepts_number(schema, node_text(value));
    case TOON_STRING:
        return accepts_text(schema, node_text(value), work);
    case TOON_ARRAY:
        return has_size(schema->items, value->length) &&
               (!schema->unique || has_unique_items(value, work));
    case TOON_OBJECT:
        return has_size(schema->members, value->length) &&
               accepts_names(schema->names, value, work);
    default:
        return true;
    }
}

static bool accepts_members(const struct schema *schema, const struct node *object,
                            struct schema_work *work)
{
    const struct schema_property *property = NULL;
    size_t missing = 0;
    for (size_t i = 0; i < schema->property_count; i++)
        missing += schema->properties[i].required;
    NODE_EACH (member, object) {
        property = schema_property(schema, name_text(member->name), property ? property + 1 : NULL);
        missing -= property && property->required;
        bool known = property;
        for (size_t i = 0; i < schema->pattern_property_count; i++) {
            const struct schema_pattern_property *const rule = schema->pattern_properties + i;
            if (!pattern_matches(rule->pattern, name_text(member->name), work))
                continue;
            known = true;
            if (!schema_accepts(rule->schema, member, work))
                return false;
        }
        if (!schema_accepts(property ? property->schema
                            : known  ? NULL
                                     : schema->others,
                            member, work))
            return false;
    }
    return missing == 0;
}

/* Stops counting at `most`. */
static size_t count_accepting(struct schema_list schemas, size_t most, const struct node *value,
                              struct schema_work *work)
{
    size_t count = 0;
    for (size_t i = 0; i < schemas.count && count < most; i++)
        count += schema_accepts(schemas.items[i], value, work);
    return count;
}

static bool accepts_branches(const struct schema *schema, const struct node *value,
                             struct schema_work *work)
{
    return count_accepting(schema->all_of, SIZE_MAX, value, work) == schema->all_of.count &&
           (schema->any_of.count == 0 || count_accepting(schema->any_of, 1, value, work) == 1) &&
           (schema->one_of.count == 0 || count_accepting(schema->one_of, 2, value, work) == 1) &&
           !(schema->negated && schema_accepts(schema->negated, value, work));
}

bool schema_accepts(const struct schema *schema, const struct node *value, struct schema_work *work)
{
    if (!schema)
        return true;
    if (!schema_spend(work, 1) || !schema_accepts_outside(schema, value, work) ||
        (value->type == TOON_OBJECT && !accepts_members(schema, value, work)))
        return false;
    if (value->type == TOON_ARRAY && (schema->item || schema->prefix.count > 0))
        for (uint32_t i = 0; i < value->length; i++)
            if (!schema_accepts(schema_item(schema, i), value->items + i, work))
                return false;
    /* A branch that ran out of steps did not fail, so `oneOf` and `not` may not pass by that. */
    return (!schema->forms.items || accepts_branches(schema, value, work)) && work->steps > 0;
}
