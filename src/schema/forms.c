/* A schema's branches, multiplied out into the forms that a value may take. */
#include "base/names.h"
#include "schema/schema.h"

/* These bound the work on one value, whatever the schema. */
enum { MOST_FORMS = 512, MOST_HOPS = 16 };

static const struct schema anything;

struct finder {
    struct tree *tree;
    size_t room;
};

static bool refuse(const struct finder *finder)
{
    return error_set(finder->tree->error, TOON_EINPUT,
                     "$ref, allOf, anyOf and oneOf go in a circle, or give too many alternatives: "
                     "one value may have %d",
                     MOST_FORMS);
}

static bool take_room(struct finder *finder, size_t size)
{
    if (size > finder->room)
        return refuse(finder);
    finder->room -= size;
    return true;
}

static void *allocate(struct finder *finder, size_t count, size_t size)
{
    return take_room(finder, count * size) ? tree_allocate(finder->tree, count, size) : NULL;
}

/* Of two schemas for one value, the one that says more about how it is written. */
static const struct schema *more_telling(const struct schema *a, const struct schema *b)
{
    return b && (!a || b->refused || schema_has_branches(b)) ? b : a;
}

static void merge_properties(struct finder *finder, struct schema *form, const struct schema *a,
                             const struct schema *b)
{
    struct schema_property *const properties =
        take_room(finder, a->property_count * b->property_count)
            ? allocate(finder, a->property_count + b->property_count, sizeof *properties)
            : NULL;
    if (!properties)
        return;
    form->properties = memcpy(properties, a->properties, a->property_count * sizeof *properties);
    form->property_count = a->property_count;
    for (size_t i = 0; i < b->property_count; i++) {
        const struct schema_property *const same = schema_property(a, b->properties[i].name, NULL);
        struct schema_property *const property =
            properties + (same ? (size_t)(same - a->properties) : form->property_count++);
        property->name = b->properties[i].name;
        property->schema = more_telling(property->schema, b->properties[i].schema);
        property->required |= b->properties[i].required;
    }
}

static struct span either(struct span a, struct span b)
{
    return b.text ? b : a;
}

static struct schema_size within_both(struct schema_size a, struct schema_size b)
{
    return (struct schema_size){ a.least > b.least ? a.least : b.least,
                                 a.beyond - 1 < b.beyond - 1 ? a.beyond : b.beyond };
}

static const struct schema *merge(struct finder *finder, const struct schema *a,
                                  const struct schema *b)
{
    if (a->only_types && (a->refused & ~b->refused) == 0)
        return b;
    if (b->only_types && (b->refused & ~a->refused) == 0)
        return a;
    struct schema *const form = allocate(finder, 1, sizeof *form);
    if (!form)
        return b;
    const struct schema *const patterned = b->pattern_property_count > 0 ? b : a;
    *form = (struct schema){
        .refused = a->refused | b->refused,
        .unique = a->unique || b->unique,
        .minimum = either(a->minimum, b->minimum),
        .maximum = either(a->maximum, b->maximum),
        .above = either(a->above, b->above),
        .below = either(a->below, b->below),
        .multiple_of = either(a->multiple_of, b->multiple_of),
        .characters = within_both(a->characters, b->characters),
        .items = within_both(a->items, b->items),
        .members = within_both(a->members, b->members),
        .choices = b->choices ? b->choices : a->choices,
        .format = either(a->format, b->format),
        .pattern = b->pattern ? b->pattern : a->pattern,
        .properties = b->properties,
        .property_count = b->property_count,
        .pattern_properties = patterned->pattern_properties,
        .pattern_property_count = patterned->pattern_property_count,
        .others = more_telling(a->others, b->others),
        .names = more_telling(a->names, b->names),
        .prefix = b->prefix.count > 0 ? b->prefix : a->prefix,
        .item = more_telling(a->item, b->item),
        .description = either(a->description, b->description),
        .merged = { a, b },
    };
    if (a->property_count > 0)
        merge_properties(finder, form, a, b);
    return form;
}

static struct schema_list forms_of(struct finder *finder, const struct schema *schema);

/* Each of the forms with each form of each alternative. */
static struct schema_list multiply(struct finder *finder, struct schema_list forms,
                                   struct schema_list alternatives)
{
    if (alternatives.count == 0 || tree_failed(finder->tree))
        return forms;
    const struct schema *products[MOST_FORMS];
    size_t count = 0;
    for (size_t i = 0; i < alternatives.count; i++) {
        const struct schema_list others = forms_of(finder, alternatives.items[i]);
        for (size_t j = 0; j < forms.count * others.count && !tree_failed(finder->tree); j++) {
            const struct schema *const a = forms.items[j / others.count];
            const struct schema *const b = others.items[j % others.count];
            if (take_room(finder, 1) && (a->refused | b->refused) != SCHEMA_ANY &&
                (count < MOST_FORMS || refuse(finder)))
                products[count++] = merge(finder, a, b);
        }
    }
    const struct schema **const kept = allocate(finder, count + 1, sizeof(struct schema *));
    if (!kept)
        return forms;
    return (struct schema_list){ memcpy(kept, products, count * sizeof(struct schema *)), count };
}

static struct schema_list forms_of(struct finder *finder, const struct schema *schema)
{
    if (schema->forms.items)
        return schema->forms;
    const struct schema **const own = allocate(finder, 1, sizeof(struct schema *));
    if (!own)
        return (struct schema_list){ 0 };
    *own = schema;
    struct schema_list forms = { own, 1 };
    for (size_t i = 0; i < schema->all_of.count; i++)
        forms = multiply(finder, forms, (struct schema_list){ schema->all_of.items + i, 1 });
    return multiply(finder, multiply(finder, forms, schema->any_of), schema->one_of);
}

/* A circle of references never passes. */
static bool has_few_branches(const struct schema *schema, size_t hops, size_t *left)
{
    const struct schema_list lists[] = { schema->all_of,
                                         schema->any_of,
                                         schema->one_of,
                                         { &schema->negated, schema->negated != NULL } };
    if (hops == 0 || (*left)-- == 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i].count; j++)
            if (!has_few_branches(lists[i].items[j], hops - 1, left))
                return false;
    return true;
}

/* A $ref or an anyOf alone is just its forms. */
static bool needs_more_than_a_form(const struct schema *schema)
{
    const struct schema_list branches = schema->all_of.count > 0 ? schema->all_of : schema->any_of;
    bool needs = schema_has_branches(schema) &&
                 (!schema->only_types || schema->one_of.count > 0 || schema->negated ||
                  schema->all_of.count + (schema->any_of.count > 0) > 1);
    for (size_t i = 0; !needs && i < branches.count; i++)
        needs = needs_more_than_a_form(branches.items[i]);
    return needs;
}

bool schema_find_forms(struct tree *tree, struct schema *schema, size_t *room)
{
    struct finder finder = { tree, *room };
    if (!has_few_branches(schema, MOST_HOPS, &(size_t){ MOST_FORMS * 3 }))
        return refuse(&finder);
    schema->needs_more_than_a_form = needs_more_than_a_form(schema);
    schema->forms = forms_of(&finder, schema);
    *room = finder.room;
    return !tree_failed(tree);
}

const struct schema *schema_next_form(const struct schema *schema, unsigned types, size_t *at)
{
    schema = schema ? schema : &anything;
    if (!schema->forms.items)
        return (*at)++ == 0 && (types & ~(unsigned)schema->refused) ? schema : NULL;
    while (*at < schema->forms.count) {
        const struct schema *const form = schema->forms.items[(*at)++];
        if (types & ~(unsigned)form->refused)
            return form;
    }
    return NULL;
}

bool schema_takes(const struct schema *schema, unsigned types)
{
    return schema_next_form(schema, types, &(size_t){ 0 });
}

bool schema_names(const struct schema *schema, unsigned types)
{
    SCHEMA_EACH_FORM (form, schema, types)
        if (form->refused)
            return true;
    return false;
}

const struct schema *schema_only_form(const struct schema *schema, unsigned types)
{
    size_t at = 0;
    const struct schema *const form = schema_next_form(schema, types, &at);
    return schema_next_form(schema, types, &at) ? NULL : form;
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
