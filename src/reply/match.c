#include "reply/match.h"

enum { SAMPLED_ROWS = 8, SAMPLED_MEMBERS = 64 };

static bool has_member_for(const struct schema *form, const struct schema_property *property,
                           const struct node *object)
{
    if (property && node_member(object, property->name))
        return true;
    for (uint32_t i = 0; i < object->length && i < SAMPLED_MEMBERS; i++) {
        const struct name *const name = object->items[i].name;
        const struct schema_property *const like =
            name ? schema_property_like(form, name_text(name)) : NULL;
        if (like && (!property || like == property))
            return true;
    }
    return false;
}

/* Whether the object has a property of the schema; and all that are required, if `lacked` is there
 * to name the first that it lacks. */
static bool is_about(const struct schema *schema, const struct node *object, struct span *lacked)
{
    SCHEMA_EACH_FORM (form, schema, SCHEMA_OBJECT) {
        bool about = true;
        for (size_t j = 0; lacked && about && j < form->property_count; j++) {
            about =
                !form->properties[j].required || has_member_for(form, form->properties + j, object);
            *lacked = about || lacked->text ? *lacked : form->properties[j].name;
        }
        if (about && (schema_is_dictionary(form) || has_member_for(form, NULL, object)))
            return true;
    }
    return false;
}

static bool has_rows_for(const struct schema *array, const struct node *rows, struct span *lacked)
{
    for (uint32_t i = 0; i < rows->length && i < SAMPLED_ROWS; i++) {
        const struct node *const row = rows->items + i;
        if (row->type != TOON_OBJECT || row->written == WRITTEN_LINE
                ? schema_takes(schema_item(array, i),
                               row->type == TOON_ARRAY
                                   ? SCHEMA_ARRAY
                                   : SCHEMA_ONLY(SCHEMA_OBJECT | SCHEMA_ARRAY | SCHEMA_NULL))
                : false)
            return true;
        if (row->type == TOON_OBJECT && is_about(schema_item(array, i), row, lacked))
            return true;
    }
    return false;
}

/* An empty table is judged by its header, if it has one. */
static bool is_array_for(const struct schema *array, const struct candidate *candidate,
                         const struct node *rows, struct span key, struct span *lacked)
{
    const bool named = array->key && span_is(key, array->key);
    if (rows->length == 0 && candidate->columns.type == TOON_OBJECT)
        return is_about(array->item, &candidate->columns, lacked);
    if (rows->length == 0)
        return named || key.length == 0 || !array->key;
    return has_rows_for(array, rows, lacked) || (named && candidate->columns.type != TOON_OBJECT);
}

static struct node wrapped(struct reader *reader, enum toon_event_type type, struct name *name,
                           struct node value)
{
    struct node container = node_of(type);
    tree_append(reader->tree, &container, node_named(name, value));
    return container;
}

static struct schema_match match_array(struct reader *reader, const struct candidate *candidate,
                                       const struct schema *array)
{
    const struct node *const value = &candidate->value;
    struct schema_match match = { .value = *value };
    if (value->type == TOON_ARRAY) {
        match.taken = candidate->by_grammar ||
                      is_array_for(array, candidate, value, candidate->key, &match.lacked);
    } else if (value->type == TOON_OBJECT && is_about(array->item, value, &(struct span){ 0 }) &&
               schema_only_form(array->item, SCHEMA_OBJECT) &&
               schema_only_form(array->item, SCHEMA_OBJECT)->property_count > 0) {
        match = (struct schema_match){ true, wrapped(reader, TOON_ARRAY, NULL, *value),
                                       .repair = "one object stands for a list" };
    } else if (value->type == TOON_OBJECT) {
        size_t count = 0;
        NODE_EACH (member, value)
            if (member->type == TOON_ARRAY &&
                is_array_for(array, candidate, member, name_text(member->name), &match.lacked) &&
                count++ == 0)
                match.value = *member;
        /* Beside other members, an empty list may be any list, as in {"errors": [], "data": null}.
         */
        match.taken = count == 1 && (match.value.length > 0 || value->length == 1 || array->key ||
                                     span_is(name_text(match.value.name), SCHEMA_ROOT_KEY));
        match.has_others = value->length > 1;
    }
    return match;
}

/* A table that has no key, or another, is the only list of the schema that has its columns. */
static struct schema_match match_member(struct reader *reader, const struct candidate *candidate,
                                        const struct schema *root, const struct node *rows,
                                        bool keyed)
{
    struct schema_match match = { .repair = keyed ? "the table's key is not the schema's" : NULL };
    const struct schema_property *meant = NULL;
    for (size_t i = 0; i < root->property_count; i++) {
        const struct schema *const array =
            schema_only_form(root->properties[i].schema, SCHEMA_ARRAY);
        const bool is_table = array && !schema_takes(array->item, SCHEMA_STRING);
        if (!array || !array->item ||
            (keyed && !(is_table && schema_takes(array->item, SCHEMA_OBJECT))) ||
            (keyed && rows->length == 0 && candidate->columns.type != TOON_OBJECT) ||
            !is_array_for(array, candidate, rows, span_of(""), &match.lacked))
            continue;
        if (meant)
            return match;
        meant = root->properties + i;
    }
    match.taken = match.rekeyed = meant;
    if (meant)
        match.value = wrapped(reader, TOON_OBJECT, tree_name(reader->tree, meant->name), *rows);
    return match;
}

/* A table under the right key, but with none of the right columns, is another table. */
static bool has_foreign_table(const struct schema *root, const struct node *object)
{
    const struct node *const rows = object->items;
    if (!root || object->length != 1 || rows->type != TOON_ARRAY || rows->length == 0 ||
        rows->items->type != TOON_OBJECT)
        return false;
    const struct schema_property *const property =
        schema_property_like(root, name_text(rows->name));
    const struct schema *const array =
        property ? schema_only_form(property->schema, SCHEMA_ARRAY) : NULL;
    return array && schema_takes(array->item, SCHEMA_OBJECT) && !has_rows_for(array, rows, NULL);
}

struct schema_match match_candidate(struct reader *reader, const struct candidate *candidate)
{
    const struct schema *const schema = reader->options->schema;
    const struct schema *const root = schema_only_form(schema, SCHEMA_OBJECT);
    const struct schema *const array = schema_only_form(schema, SCHEMA_ARRAY);
    const struct node *const value = &candidate->value;
    const struct node *const only =
        value->type == TOON_OBJECT && value->length == 1 ? value->items : NULL;
    if (!schema ||
        (value->type == TOON_OBJECT && is_about(schema, value, NULL) &&
         !has_foreign_table(root, value)) ||
        (value->type == TOON_OBJECT && value->length == 0 && schema_takes(schema, SCHEMA_OBJECT)) ||
        (value->type == TOON_ARRAY && !array && schema_takes(schema, SCHEMA_ARRAY)))
        return (struct schema_match){ true, .value = *value };
    if (array && (!root || value->type == TOON_ARRAY))
        return match_array(reader, candidate, array);
    if (root && node_is(only, TOON_OBJECT) && is_about(root, only, &(struct span){ 0 }))
        return (struct schema_match){ true, *only,
                                      .repair =
                                          "the fields stand under a key that the schema lacks" };
    const struct node *const rows = only ? only : value;
    if (!root || rows->type != TOON_ARRAY)
        return (struct schema_match){ .taken = false };
    const struct schema_match match = match_member(reader, candidate, root, rows, only != NULL);
    if (!match.taken && rows->length == 1 && rows->items->type == TOON_OBJECT &&
        root->property_count > 0 && is_about(root, rows->items, &(struct span){ 0 }))
        return (struct schema_match){ true, *rows->items, "a table of one row stands for an object",
                                      .rekeyed = true };
    return match;
}
