/* A JSON Schema from its text. */
#include <stdlib.h>

#include "base/number.h"
#include "schema/schema.h"
#include "tree/tape_io.h"

/* Keywords that constrain, and that we do not enforce. Any other is an annotation. */
static const char *const unsupported[] = {
    "allOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "pattern",
    "multipleOf",
    "uniqueItems",
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "minContains",
    "maxContains",
    "patternProperties",
    "propertyNames",
    "unevaluatedProperties",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "$dynamicRef",
    "$recursiveRef",
};

/* The target of a reference, which is loaded after whatever refers to it. */
struct target {
    struct schema schema;
    const struct node *json;
    struct target *next;
};

struct loader {
    struct tape *tape;
    const struct node *root;
    struct target *last;
    struct node
        branching; /* an array whose items' origins are the schemas that have alternatives */
};

static const struct schema *load(struct loader *loader, const struct node *json);

static bool refuse(const struct loader *loader, const struct node *keyword, const char *wanted)
{
    return error_set(loader->tape->error, TOON_EINPUT, "%.*s must be %s",
                     SPAN_QUOTED(name_text(keyword->name)), wanted);
}

static const struct node *keyword(const struct loader *loader, const struct node *json,
                                  const char *name, enum toon_event_type type)
{
    static const char *const kinds[] = { [TOON_NUMBER] = "a number",
                                         [TOON_STRING] = "a string",
                                         [TOON_OBJECT] = "an object",
                                         [TOON_ARRAY] = "an array" };
    const struct node *const value = node_member(json, span_of(name));
    return !value || value->type == type || refuse(loader, value, kinds[type]) ? value : NULL;
}

/* Zod writes `propertyNames: {"type": "string"}` for every record. */
static bool constrains_nothing(const struct node *value)
{
    const struct node *const type = node_member(value, span_of("type"));
    if (span_is(name_text(value->name), "uniqueItems"))
        return value->type == TOON_FALSE;
    return span_is(name_text(value->name), "propertyNames") && node_is(type, TOON_STRING) &&
           value->length == 1 && span_is(node_text(type), "string");
}

static void refuse_unsupported(const struct loader *loader, const struct node *json)
{
    for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported; i++) {
        const struct node *const value = node_member(json, span_of(unsupported[i]));
        if (value && !constrains_nothing(value)) {
            error_set(loader->tape->error, TOON_EINPUT, "the keyword '%s' cannot be enforced",
                      unsupported[i]);
            error_hint(loader->tape->error, "remove it, and check that rule on the result");
        }
    }
}

static unsigned type_named(const struct node *name)
{
    static const struct {
        const char *name;
        enum schema_type type;
    } types[] = { { "null", SCHEMA_NULL },       { "boolean", SCHEMA_BOOLEAN },
                  { "integer", SCHEMA_INTEGER }, { "number", SCHEMA_NUMBER },
                  { "string", SCHEMA_STRING },   { "object", SCHEMA_OBJECT },
                  { "array", SCHEMA_ARRAY } };
    for (size_t i = 0; name->type == TOON_STRING && i < sizeof types / sizeof *types; i++)
        if (span_is(node_text(name), types[i].name))
            return types[i].type;
    return 0;
}

static uint8_t refused_types(const struct loader *loader, const struct node *type)
{
    const bool several = type->type == TOON_ARRAY;
    unsigned types = 0;
    for (uint32_t i = 0; i < (several ? type->length : 1); i++) {
        const unsigned one = type_named(several ? type->items + i : type);
        if (one == 0)
            refuse(loader, type, "null, boolean, integer, number, string, object or array");
        types |= one;
    }
    return SCHEMA_ONLY(types);
}

static void load_choices(struct loader *loader, const struct node *json, struct schema *schema)
{
    const struct node *const constant = node_member(json, span_of("const"));
    struct node *const only = constant ? tape_allocate(loader->tape, 1, sizeof *only) : NULL;
    schema->choices = keyword(loader, json, "enum", TOON_ARRAY);
    if (only) {
        *only = node_of(TOON_ARRAY);
        if (schema_accepts_outside(&(struct schema){ .choices = schema->choices }, constant))
            tape_append(loader->tape, only, *constant);
        schema->choices = only;
    }
    unsigned types = 0;
    if (schema->choices) {
        NODE_EACH (choice, schema->choices)
            types |= schema_type_of(choice);
        schema->refused |= SCHEMA_ONLY(types);
    }
}

static struct span bound(const struct loader *loader, const struct node *json, const char *name)
{
    const struct node *const number = keyword(loader, json, name, TOON_NUMBER);
    return number ? node_text(number) : (struct span){ 0 };
}

/* One more than the count, or 0 if there is none. */
static uint64_t count_after(const struct loader *loader, const struct node *json, const char *name)
{
    const struct node *const number = keyword(loader, json, name, TOON_NUMBER);
    if (!number || ((number->text[0] == '-' || !number_is_integer(node_text(number))) &&
                    !refuse(loader, number, "a whole number")))
        return 0;
    uint64_t count = 0;
    for (uint32_t i = 0; i < number->length && count <= UINT32_MAX; i++)
        count = is_digit(number->text[i]) ? count * 10 + (uint64_t)(number->text[i] - '0')
                                          : (uint64_t)UINT32_MAX + 1;
    return count + 1;
}

static struct schema_size size_of(const struct loader *loader, const struct node *json,
                                  const char *least, const char *most)
{
    const uint64_t after_least = count_after(loader, json, least);
    return (struct schema_size){ after_least - (after_least > 0), count_after(loader, json, most) };
}

static void load_members(struct loader *loader, const struct node *json, struct schema *schema)
{
    const struct node none = node_of(TOON_ARRAY);
    const struct node *given = keyword(loader, json, "properties", TOON_OBJECT);
    const struct node *required = keyword(loader, json, "required", TOON_ARRAY);
    given = given ? given : &none;
    required = required ? required : &none;
    schema->others = load(loader, node_member(json, span_of("additionalProperties")));
    struct schema_property *const properties =
        tape_allocate(loader->tape, (size_t)given->length + required->length, sizeof *properties);
    schema->properties = properties;
    if (!properties)
        return;
    NODE_EACH (member, given)
        properties[schema->property_count++] =
            (struct schema_property){ name_text(member->name), .schema = load(loader, member) };
    const struct schema_property *found = NULL;
    NODE_EACH (name, required) {
        if (name->type != TOON_STRING) {
            refuse(loader, required, "an array of names");
            return;
        }
        found = schema_property(schema, node_text(name), found);
        if (!found) {
            found = properties + schema->property_count;
            properties[schema->property_count++] =
                (struct schema_property){ node_text(name), .schema = schema->others };
        }
        properties[found - properties].required = true;
    }
}

/* Takes a step of a JSON Pointer in a URI's fragment, and follows it. */
static const struct node *follow(struct loader *loader, const struct node *json, struct span *rest)
{
    char *const step = tape_allocate(loader->tape, rest->length + 1, 1);
    size_t length = 0;
    while (step && rest->length > 0 && rest->text[0] != '/') {
        char byte = rest->text[0];
        size_t used = 1;
        if (byte == '%' && rest->length > 2) {
            byte = (char)strtol((const char[]){ rest->text[1], rest->text[2], '\0' }, NULL, 16);
            used = 3;
        } else if (span_starts(*rest, "~0") || span_starts(*rest, "~1")) {
            byte = rest->text[1] == '0' ? '~' : '/';
            used = 2;
        }
        step[length++] = byte;
        *rest = span_inside(*rest, used, 0);
    }
    if (!step || json->type != TOON_ARRAY)
        return step ? node_member(json, (struct span){ step, length }) : NULL;
    const unsigned long index = strtoul(step, NULL, 10);
    return is_digit(step[0]) && index < json->length ? json->items + index : NULL;
}

static const struct schema *refer(struct loader *loader, struct span reference)
{
    struct name *const name = tape_name(loader->tape, reference);
    if (name->meaning)
        return name->meaning;
    struct span rest = reference;
    const struct node *json = span_take(&rest, "#") ? loader->root : NULL;
    while (json && span_take(&rest, "/"))
        json = follow(loader, json, &rest);
    if (!json || rest.length > 0)
        error_set(loader->tape->error, TOON_EINPUT, "the $ref '%.*s' is not in this file",
                  SPAN_QUOTED(reference));
    struct target *const target = tape_allocate(loader->tape, 1, sizeof *target);
    if (tape_failed(loader->tape))
        return NULL;
    target->json = json;
    loader->last = loader->last->next = target;
    return name->meaning = &target->schema;
}

static void load_alternatives(struct loader *loader, const struct node *json, struct schema *schema)
{
    const struct node *const reference = keyword(loader, json, "$ref", TOON_STRING);
    const struct node *const any_of = keyword(loader, json, "anyOf", TOON_ARRAY);
    if (reference)
        schema->reference = refer(loader, node_text(reference));
    if (reference || any_of)
        tape_append(loader->tape, &loader->branching, (struct node){ .origin = schema });
    if (!any_of || (any_of->length == 0 && !refuse(loader, any_of, "an array of schemas")))
        return;
    const struct schema **const forms =
        tape_allocate(loader->tape, any_of->length, sizeof(struct schema *));
    for (uint32_t i = 0; forms && i < any_of->length; i++)
        forms[schema->any_of_count++] = load(loader, any_of->items + i);
    schema->any_of = forms;
}

static void fill(struct loader *loader, const struct node *json, struct schema *schema)
{
    if (json->type != TOON_OBJECT) {
        schema->refused = json->type == TOON_FALSE ? SCHEMA_ANY : 0;
        if (json->type != TOON_TRUE && json->type != TOON_FALSE)
            error_set(loader->tape->error, TOON_EINPUT, "a schema must be an object or a boolean");
        return;
    }
    refuse_unsupported(loader, json);
    const struct node *const type = node_member(json, span_of("type"));
    const struct node *const item = node_member(json, span_of("items"));
    const struct node *const description = node_member(json, span_of("description"));
    if (node_is(item, TOON_ARRAY))
        refuse(loader, item, "one schema: a tuple cannot be enforced");
    *schema = (struct schema){
        .refused = type ? refused_types(loader, type) : 0,
        .minimum = bound(loader, json, "minimum"),
        .maximum = bound(loader, json, "maximum"),
        .above = bound(loader, json, "exclusiveMinimum"),
        .below = bound(loader, json, "exclusiveMaximum"),
        .characters = size_of(loader, json, "minLength", "maxLength"),
        .items = size_of(loader, json, "minItems", "maxItems"),
        .members = size_of(loader, json, "minProperties", "maxProperties"),
        .item = load(loader, item),
    };
    if (node_is(description, TOON_STRING))
        schema->description = node_text(description);
    load_choices(loader, json, schema);
    load_members(loader, json, schema);
    load_alternatives(loader, json, schema);
}

static const struct schema *load(struct loader *loader, const struct node *json)
{
    if (!json || tape_failed(loader->tape))
        return NULL;
    struct schema *const schema = tape_allocate(loader->tape, 1, sizeof *schema);
    if (schema)
        fill(loader, json, schema);
    return schema;
}

/* A circle of references never passes. */
static bool has_few_forms(const struct schema *schema, size_t hops, size_t *left)
{
    if (!schema)
        return true;
    if (hops == 0 || (*left)-- == 0 || !has_few_forms(schema->reference, hops - 1, left))
        return false;
    for (size_t i = 0; i < schema->any_of_count; i++)
        if (!has_few_forms(schema->any_of[i], hops - 1, left))
            return false;
    return true;
}

const struct schema *schema_load(struct tape *tape, struct toon_source json)
{
    struct node *const root = tape_allocate(tape, 1, sizeof *root);
    struct target *const first = tape_allocate(tape, 1, sizeof *first);
    if (!root || !first || !tape_read_json(tape, json, false, (struct toon_listener){ 0 }, root))
        return NULL;
    struct loader loader = { tape, root, first, node_of(TOON_ARRAY) };
    first->json = root;
    for (struct target *target = first; target && !tape_failed(tape); target = target->next)
        fill(&loader, target->json, &target->schema);
    NODE_EACH (entry, &loader.branching)
        if (!has_few_forms(entry->origin, SCHEMA_MOST_HOPS, &(size_t){ SCHEMA_MOST_FORMS }))
            error_set(tape->error, TOON_EINPUT,
                      "$ref and anyOf go in a circle, or give one value more than %d alternatives",
                      SCHEMA_MOST_FORMS);
    return tape_failed(tape) ? NULL : &first->schema;
}
