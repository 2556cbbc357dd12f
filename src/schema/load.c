/* A JSON Schema from its text. */
#include <stdlib.h>

#include "base/number.h"
#include "schema/pattern.h"
#include "tree/io.h"

enum { FORMS_ROOM = 64 << 20 };

enum keyword_kind {
    UNKNOWN = 1 << 0,
    ANNOTATION = 1 << 1,
    TYPE_OR_BRANCH = 1 << 2,
    CONSTRAINT = 1 << 3,
    UNSUPPORTED = 1 << 4,
};

static const struct {
    enum keyword_kind kind;
    const char *names;
} keywords[] = {
    { TYPE_OR_BRANCH, "type $ref allOf anyOf oneOf not" },
    { CONSTRAINT, "properties required additionalProperties items enum const format pattern "
                  "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength "
                  "maxLength minItems maxItems uniqueItems prefixItems additionalItems "
                  "minProperties maxProperties patternProperties propertyNames" },
    { ANNOTATION, "title description default examples deprecated readOnly writeOnly $schema $id "
                  "$anchor $comment $defs definitions contentEncoding contentMediaType "
                  "contentSchema" },
    { UNSUPPORTED, "if then else contains minContains maxContains unevaluatedItems "
                   "unevaluatedProperties dependencies dependentRequired dependentSchemas "
                   "$dynamicRef $recursiveRef" },
};

/* The target of a reference, which is loaded after whatever refers to it. */
struct target {
    struct schema schema;
    const struct node *json;
    struct name *name; /* the reference, whose meaning is the schema */
    bool rebased;
    struct target *next;
};

/* A schema whose forms are found when all is loaded. */
struct branching {
    struct schema *schema;
    struct branching *next;
};

struct loader {
    struct tree *tree;
    const struct node *root;
    struct target *last;
    struct branching *branching;
    bool rebased; /* under an inner $id, where `#` is not the root */
};

static const struct schema *load(struct loader *loader, const struct node *json);

static bool refuse(const struct loader *loader, const struct node *keyword, const char *wanted)
{
    return error_set(loader->tree->error, TOON_EINPUT, "%.*s must be %s",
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

static enum keyword_kind kind_of(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (span_is_among(name, keywords[i].names))
            return keywords[i].kind;
    return UNKNOWN;
}

/* The first keyword of one of those kinds, or NULL. */
static const struct node *keyword_among(const struct node *json, unsigned kinds)
{
    for (uint32_t i = 0; json->type == TOON_OBJECT && i < json->length; i++)
        if (kind_of(name_text(json->items[i].name)) & kinds)
            return json->items + i;
    return NULL;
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
    for (size_t i = 0; name->type == TOON_STRING && i < COUNT_OF(types); i++)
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
    struct node *const only = constant ? tree_allocate(loader->tree, 1, sizeof *only) : NULL;
    schema->choices = keyword(loader, json, "enum", TOON_ARRAY);
    if (only) {
        *only = node_of(TOON_ARRAY);
        if (schema_accepts_outside(&(struct schema){ .choices = schema->choices }, constant,
                                   &(struct schema_work){ UINT32_MAX, loader->tree->error }))
            tree_append(loader->tree, only, *constant);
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

static struct span divisor_of(const struct loader *loader, const struct node *json)
{
    const struct node *const number = keyword(loader, json, "multipleOf", TOON_NUMBER);
    if (number && (number_compare(node_text(number), span_of("0")) <= 0 ||
                   !number_is_multiple(node_text(number), node_text(number))))
        refuse(loader, number, "above 0, with at most 18 significant digits");
    return number ? node_text(number) : (struct span){ 0 };
}

/* One more than the count, or 0 if there is none. */
static uint64_t count_after(const struct loader *loader, const struct node *json, const char *name)
{
    const struct node *const number = keyword(loader, json, name, TOON_NUMBER);
    if (!number)
        return 0;
    if (number_compare(node_text(number), span_of("0")) < 0 ||
        !number_is_integer(node_text(number)))
        return refuse(loader, number, "a whole number");
    if (number_compare(node_text(number), span_of("1e18")) > 0)
        return UINT64_MAX;
    struct buffer digits = { 0 };
    const uint64_t count = number_canonical(number->text, number->length, &digits)
                               ? strtoull(digits.bytes, NULL, 10)
                               : error_memory(loader->tree->error);
    buffer_free(&digits);
    return count + 1;
}

static struct schema_size size_of(const struct loader *loader, const struct node *json,
                                  const char *least, const char *most)
{
    const uint64_t after_least = count_after(loader, json, least);
    return (struct schema_size){ after_least - (after_least > 0), count_after(loader, json, most) };
}

static void load_pattern_properties(struct loader *loader, const struct node *json,
                                    struct schema *schema)
{
    const struct node *const given = keyword(loader, json, "patternProperties", TOON_OBJECT);
    struct schema_pattern_property *const rules =
        given ? tree_allocate(loader->tree, given->length, sizeof *rules) : NULL;
    schema->pattern_properties = rules;
    for (uint32_t i = 0; rules && i < given->length && !tree_failed(loader->tree); i++)
        rules[schema->pattern_property_count++] =
            (struct schema_pattern_property){ pattern_compile(loader->tree,
                                                              name_text(given->items[i].name)),
                                              load(loader, given->items + i) };
}

static void load_members(struct loader *loader, const struct node *json, struct schema *schema)
{
    const struct node none = node_of(TOON_ARRAY);
    const struct node *given = keyword(loader, json, "properties", TOON_OBJECT);
    const struct node *required = keyword(loader, json, "required", TOON_ARRAY);
    given = given ? given : &none;
    required = required ? required : &none;
    schema->others = load(loader, node_member(json, span_of("additionalProperties")));
    schema->names = load(loader, node_member(json, span_of("propertyNames")));
    load_pattern_properties(loader, json, schema);
    struct schema_property *const properties =
        tree_allocate(loader->tree, (size_t)given->length + required->length, sizeof *properties);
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
        if (tree_failed(loader->tree))
            return;
        if (!found) {
            struct schema_work work = { 1 << 16, loader->tree->error };
            found = properties + schema->property_count;
            properties[schema->property_count++] = (struct schema_property){
                node_text(name), .schema = schema_for_other(schema, node_text(name), &work)
            };
        }
        properties[found - properties].required = true;
    }
}

/* Takes a step of a JSON Pointer in a URI's fragment, and follows it. */
static const struct node *follow(struct loader *loader, const struct node *json, struct span *rest)
{
    char *const step = tree_allocate(loader->tree, rest->length + 1, 1);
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

static bool has_own_base(const struct loader *loader, const struct node *json)
{
    const struct node *const id = node_member(json, span_of("$id"));
    return json != loader->root && node_is(id, TOON_STRING) && !span_starts(node_text(id), "#");
}

static const struct schema *refer(struct loader *loader, struct span reference)
{
    struct name *const name = tree_name(loader->tree, reference);
    if (loader->rebased)
        error_set(loader->tree->error, TOON_EINPUT, "a $ref under an inner $id cannot be followed");
    if (name->meaning)
        return name->meaning;
    struct span rest = reference;
    const struct node *json = span_take(&rest, "#") ? loader->root : NULL;
    bool rebased = false;
    while (json && span_take(&rest, "/")) {
        rebased |= has_own_base(loader, json);
        json = follow(loader, json, &rest);
    }
    if (!json || rest.length > 0)
        error_set(loader->tree->error, TOON_EINPUT, "the $ref '%.*s' is not a path in this file",
                  SPAN_QUOTED(reference));
    struct target *const target = tree_allocate(loader->tree, 1, sizeof *target);
    if (tree_failed(loader->tree))
        return NULL;
    *target = (struct target){ .json = json, .rebased = rebased, .name = name };
    loader->last = loader->last->next = target;
    return name->meaning = &target->schema;
}

/* `first` may be NULL. */
static struct schema_list load_list(struct loader *loader, const struct node *json,
                                    const char *name, const struct schema *first)
{
    const struct node *const given = keyword(loader, json, name, TOON_ARRAY);
    const size_t length = given ? given->length : 0;
    size_t count = 0;
    if (given && length == 0 && span_ends(span_of(name), "Of"))
        refuse(loader, given, "an array of schemas");
    const struct schema **const items =
        length > 0 || first ? tree_allocate(loader->tree, length + 1, sizeof(struct schema *))
                            : NULL;
    if (items && first)
        items[count++] = first;
    for (size_t i = 0; items && i < length; i++)
        items[count++] = load(loader, given->items + i);
    return (struct schema_list){ items, count };
}

/* Before draft 2020-12, a tuple was an array under `items`. */
static void load_items(struct loader *loader, const struct node *json, struct schema *schema)
{
    const struct node *const unique = node_member(json, span_of("uniqueItems"));
    const struct node *const items = node_member(json, span_of("items"));
    const bool items_is_tuple =
        node_is(items, TOON_ARRAY) && !node_member(json, span_of("prefixItems"));
    if (unique && unique->type != TOON_TRUE && unique->type != TOON_FALSE)
        refuse(loader, unique, "true or false");
    schema->unique = node_is(unique, TOON_TRUE);
    schema->prefix = load_list(loader, json, items_is_tuple ? "items" : "prefixItems", NULL);
    schema->item =
        load(loader, items_is_tuple ? node_member(json, span_of("additionalItems")) : items);
}

static void load_text(const struct loader *loader, const struct node *json, struct schema *schema)
{
    const struct node *const pattern = keyword(loader, json, "pattern", TOON_STRING);
    const struct node *const format = keyword(loader, json, "format", TOON_STRING);
    const struct node *const description = node_member(json, span_of("description"));
    if (pattern)
        schema->pattern = pattern_compile(loader->tree, node_text(pattern));
    if (format)
        schema->format = node_text(format);
    if (node_is(description, TOON_STRING))
        schema->description = node_text(description);
}

static void load_branches(struct loader *loader, const struct node *json, struct schema *schema)
{
    const struct node *const reference = keyword(loader, json, "$ref", TOON_STRING);
    schema->all_of =
        load_list(loader, json, "allOf", reference ? refer(loader, node_text(reference)) : NULL);
    schema->any_of = load_list(loader, json, "anyOf", NULL);
    schema->one_of = load_list(loader, json, "oneOf", NULL);
    schema->negated = load(loader, node_member(json, span_of("not")));
    struct branching *const entry =
        schema_has_branches(schema) ? tree_allocate(loader->tree, 1, sizeof *entry) : NULL;
    if (entry) {
        *entry = (struct branching){ schema, loader->branching };
        loader->branching = entry;
    }
}

static void fill(struct loader *loader, const struct node *json, struct schema *schema)
{
    if (json->type != TOON_OBJECT) {
        schema->refused = json->type == TOON_FALSE ? SCHEMA_ANY : 0;
        if (json->type != TOON_TRUE && json->type != TOON_FALSE)
            error_set(loader->tree->error, TOON_EINPUT, "a schema must be an object or a boolean");
        return;
    }
    const struct node *const unsupported = keyword_among(json, UNSUPPORTED);
    const struct node *const type = node_member(json, span_of("type"));
    const bool was_rebased = loader->rebased;
    if (unsupported) {
        error_set(loader->tree->error, TOON_EINPUT, "the keyword '%.*s' cannot be enforced",
                  SPAN_QUOTED(name_text(unsupported->name)));
        error_hint(loader->tree->error, "remove it, and check that rule on the result");
    }
    *schema = (struct schema){
        .refused = type ? refused_types(loader, type) : 0,
        .only_types = !keyword_among(json, CONSTRAINT),
        .minimum = bound(loader, json, "minimum"),
        .maximum = bound(loader, json, "maximum"),
        .above = bound(loader, json, "exclusiveMinimum"),
        .below = bound(loader, json, "exclusiveMaximum"),
        .multiple_of = divisor_of(loader, json),
        .characters = size_of(loader, json, "minLength", "maxLength"),
        .items = size_of(loader, json, "minItems", "maxItems"),
        .members = size_of(loader, json, "minProperties", "maxProperties"),
    };
    loader->rebased |= has_own_base(loader, json);
    load_text(loader, json, schema);
    load_choices(loader, json, schema);
    load_items(loader, json, schema);
    load_members(loader, json, schema);
    load_branches(loader, json, schema);
    loader->rebased = was_rebased;
}

static const struct schema *load(struct loader *loader, const struct node *json)
{
    if (!json || tree_failed(loader->tree))
        return NULL;
    struct schema *const schema = tree_allocate(loader->tree, 1, sizeof *schema);
    if (schema)
        fill(loader, json, schema);
    return schema;
}

/* The schema in a tool or a response format, as Anthropic, OpenAI and MCP define them. Such a
 * wrapper may have a `type`, but none of JSON Schema's. */
static const struct node *unwrap(const struct node *json)
{
    static const char *const keys[] = { "input_schema", "inputSchema", "parameters",
                                        "function",     "json_schema", "schema" };
    const struct node *const type = node_member(json, span_of("type"));
    const struct node *const rule = keyword_among(json, TYPE_OR_BRANCH | CONSTRAINT | UNSUPPORTED);
    if (rule && !(node_is(type, TOON_STRING) && !type_named(type)))
        return json;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (node_is(node_member(json, span_of(keys[i])), TOON_OBJECT))
            return unwrap(node_member(json, span_of(keys[i])));
    return json;
}

/* Sample data, or a wrapper that we do not know, would let every reply pass. */
static void refuse_other_json(struct tree *tree, const struct node *root)
{
    const struct node *const unknown = keyword_among(root, UNKNOWN);
    if (!unknown || keyword_among(root, TYPE_OR_BRANCH | CONSTRAINT | UNSUPPORTED))
        return;
    error_set(tree->error, TOON_EINPUT,
              "the schema constrains nothing, and '%.*s' is no keyword of JSON Schema",
              SPAN_QUOTED(name_text(unknown->name)));
    error_hint(tree->error, "give the schema itself, which has a \"type\" or \"properties\"");
}

const struct schema *schema_load(struct tree *tree, struct toon_source json)
{
    struct node *const file = tree_allocate(tree, 1, sizeof *file);
    struct target *const first = tree_allocate(tree, 1, sizeof *first);
    if (!file || !first || !tree_read_json(tree, json, false, (struct toon_listener){ 0 }, file))
        return NULL;
    struct loader loader = { tree, unwrap(file), .last = first };
    size_t room = FORMS_ROOM;
    refuse_other_json(tree, loader.root);
    *first = (struct target){ .json = loader.root, .name = tree_name(tree, span_of("#")) };
    first->name->meaning = &first->schema;
    for (struct target *target = first; target && !tree_failed(tree); target = target->next) {
        loader.rebased = target->rebased;
        fill(&loader, target->json, &target->schema);
    }
    /* The tree may get another schema, in which the same references mean others. */
    for (const struct target *target = first; target; target = target->next)
        target->name->meaning = NULL;
    for (const struct branching *entry = loader.branching; entry && !tree_failed(tree);
         entry = entry->next)
        schema_find_forms(tree, entry->schema, &room);
    return tree_failed(tree) ? NULL : &first->schema;
}
