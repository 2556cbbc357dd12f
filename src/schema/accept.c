/* What a schema says of a value as it is. */
#include "base/names.h"
#include "base/number.h"
#include "schema/schema.h"

static const struct schema anything;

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

/* Unlike nodes_equal, across tapes, and whatever the order of members or a number's spelling. */
static bool is_same_value(const struct node *a, const struct node *b)
{
    if (!b || a->type != b->type)
        return false;
    if (a->type == TOON_NUMBER)
        return number_compare(node_text(a), node_text(b)) == 0;
    if (!node_is_container(a))
        return span_equal(node_text(a), node_text(b));
    for (uint32_t i = 0; a->length == b->length && i < a->length; i++)
        if (!is_same_value(a->items + i, a->type == TOON_ARRAY
                                             ? b->items + i
                                             : node_member(b, name_text(a->items[i].name))))
            return false;
    return a->length == b->length;
}

static bool is_among_choices(const struct node *choices, const struct node *value)
{
    NODE_EACH (choice, choices)
        if (is_same_value(choice, value))
            return true;
    return false;
}

static bool has_size(struct schema_size size, uint64_t count)
{
    return count >= size.least && (size.beyond == 0 || count < size.beyond);
}

static bool is_in_bounds(const struct schema *schema, struct span number)
{
    return (!schema->minimum.text || number_compare(number, schema->minimum) >= 0) &&
           (!schema->maximum.text || number_compare(number, schema->maximum) <= 0) &&
           (!schema->above.text || number_compare(number, schema->above) > 0) &&
           (!schema->below.text || number_compare(number, schema->below) < 0);
}

bool schema_accepts_outside(const struct schema *schema, const struct node *value)
{
    if ((schema->refused & schema_type_of(value)) ||
        (schema->choices && !is_among_choices(schema->choices, value)))
        return false;
    if (value->type == TOON_NUMBER)
        return is_in_bounds(schema, node_text(value));
    if (value->type == TOON_STRING)
        return has_size(schema->characters, scan_count_characters(value->text, value->length));
    return !node_is_container(value) ||
           has_size(value->type == TOON_ARRAY ? schema->items : schema->members, value->length);
}

static bool accepts_members(const struct schema *schema, const struct node *object, uint64_t *steps)
{
    const struct schema_property *property = NULL;
    size_t missing = 0;
    for (size_t i = 0; i < schema->property_count; i++)
        missing += schema->properties[i].required;
    NODE_EACH (member, object) {
        property = schema_property(schema, name_text(member->name), property ? property + 1 : NULL);
        missing -= property && property->required;
        if (!schema_accepts(property ? property->schema : schema->others, member, steps))
            return false;
    }
    return missing == 0;
}

bool schema_accepts(const struct schema *schema, const struct node *value, uint64_t *steps)
{
    if (!schema)
        return true;
    if (*steps == 0)
        return false;
    --*steps;
    if (!schema_accepts_outside(schema, value) ||
        !schema_accepts(schema->reference, value, steps) ||
        (value->type == TOON_OBJECT && !accepts_members(schema, value, steps)))
        return false;
    if (value->type == TOON_ARRAY && schema->item)
        NODE_EACH (item, value)
            if (!schema_accepts(schema->item, item, steps))
                return false;
    for (size_t i = 0; i < schema->any_of_count; i++)
        if (schema_accepts(schema->any_of[i], value, steps))
            return true;
    return schema->any_of_count == 0;
}

size_t schema_forms(const struct schema *schema, unsigned types, const struct schema **forms,
                    size_t most)
{
    schema = schema ? schema : &anything;
    types &= ~(unsigned)schema->refused;
    const bool shaped = schema->property_count > 0 || schema->others || schema->item;
    if (types == 0)
        return 0;
    if (shaped || (!schema->reference && schema->any_of_count == 0)) {
        if (most > 0)
            *forms = schema;
        return 1;
    }
    if (schema->reference)
        return schema_forms(schema->reference, types, forms, most);
    size_t count = 0;
    for (size_t i = 0; i < schema->any_of_count; i++) {
        const size_t stored = count < most ? count : most;
        count += schema_forms(schema->any_of[i], types, forms + stored, most - stored);
    }
    return count;
}

bool schema_takes(const struct schema *schema, unsigned types)
{
    const struct schema *form;
    return schema_forms(schema, types, &form, 1) > 0;
}

const struct schema *schema_only_form(const struct schema *schema, unsigned types)
{
    const struct schema *form = NULL;
    return schema_forms(schema, types, &form, 1) == 1 ? form : NULL;
}

const struct schema_property *schema_property(const struct schema *object, struct span name,
                                              const struct schema_property *likely)
{
    const size_t count = object->property_count;
    const size_t start = likely ? (size_t)(likely - object->properties) : 0;
    for (size_t i = 0; i < count; i++)
        if (span_equal(object->properties[(start + i) % count].name, name))
            return object->properties + (start + i) % count;
    return NULL;
}

const struct schema_property *schema_property_like(const struct schema *object, struct span name)
{
    const struct schema_property *found = schema_property(object, name, NULL);
    if (found)
        return found;
    for (size_t i = 0; i < object->property_count; i++) {
        const struct schema_property *const property = object->properties + i;
        if (!is_same_word(name, property->name) &&
            !(property->aliases && is_among_words(name, property->aliases)))
            continue;
        if (found)
            return NULL;
        found = property;
    }
    return found;
}
