#include "schema/coerce.h"

#include "base/names.h"
#include "schema/format.h"
#include "schema/pattern.h"
#include "tree/io.h"

enum { JSON_STEPS = 64 }; /* for starting a parser */

/* A value as it was written, and what to call it. */
struct subject {
    const struct node *written;
    struct span name;
    bool is_root;
};

static bool coerce(struct coercer *coercer, const struct schema *schema, struct subject subject,
                   struct node *value);

static PRINTF_LIKE(2, 3) bool fail(struct coercer *coercer, const char *format, ...)
{
    if (coercer->trying || coercer->quiet)
        return false;
    va_list arguments;
    va_start(arguments, format);
    coercer->fault.status = TOON_OK;
    coercer->followed = false;
    error_format(&coercer->fault, TOON_EINPUT, format, arguments);
    va_end(arguments);
    return false;
}

static bool reject(struct coercer *coercer, const struct schema *schema, struct subject subject)
{
    struct buffer *const words = &coercer->scratch;
    words->length = 0;
    if (coercer->trying || coercer->quiet)
        return false;
    if (!schema_describe(schema, SCHEMA_ANY, false, words))
        return error_memory(coercer->tree->error);
    if (node_is_container(subject.written))
        return fail(coercer, "%.*s is not %s", SPAN_QUOTED(subject.name), words->bytes);
    return fail(coercer, "%.*s '%.*s' is not %s", SPAN_QUOTED(subject.name),
                SPAN_QUOTED(node_text(subject.written)), words->bytes);
}

static void tell_repairs(struct coercer *coercer, const void *origin)
{
    static const char *const messages[] = {
        "brackets or quotes in a list",
        "a fraction is not a plain number",
        "a value is not spelled as the schema has it",
        "a field is not named as the schema has it",
    };
    for (unsigned i = 0; i < COUNT_OF(messages); i++)
        if (coercer->repairs >> i & 1)
            coercer->tell(coercer->context, origin, false, messages[i]);
    coercer->repairs = 0;
}

static bool has_given_up(const struct coercer *coercer)
{
    return tree_failed(coercer->tree) || coercer->work.steps == 0;
}

/* A slot that a model copied from the prompt. */
static bool is_slot(struct subject subject)
{
    const struct span text = span_strip(node_text(subject.written), "?");
    if (!is_bare(subject.written) || !span_is_between(text, '<', '>'))
        return false;
    const struct span words = span_inside(text, 1, 1);
    return span_is(words, "text") || span_starts(words, "text:") || span_starts(words, "text o") ||
           span_starts(words, "text m") || span_starts(words, "any JSON") ||
           span_equal(words, subject.name);
}

/* Whether the schema would take more words after these. Its bounds on length show nothing, since
 * models overrun them. */
static bool may_go_on(struct coercer *coercer, const struct schema *schema, struct span text)
{
    SCHEMA_EACH_FORM (form, schema, SCHEMA_STRING) {
        if (form->choices || format_next(form->format, NULL))
            continue;
        if (!form->pattern)
            return true;
        const struct node longer =
            tree_join(coercer->tree, (struct span[]){ text, span_of(" a") }, 2);
        if (pattern_matches(form->pattern, node_text(&longer), &coercer->work) ||
            span_find(text, ' '))
            return true;
    }
    return false;
}

static bool fail_followed(struct coercer *coercer, struct subject subject)
{
    fail(coercer, "%.*s is not in quotes, so the text after it may be the rest of it",
         SPAN_QUOTED(subject.name));
    coercer->followed = true;
    return false;
}

/* No encoder leaves `{}` or `[1, 2]` unquoted, so where a container will do, it is one. */
static bool coerce_json(struct coercer *coercer, const struct schema *schema,
                        struct subject subject, struct node *value)
{
    const struct span text = node_text(subject.written);
    const bool was_trying = coercer->trying;
    struct node json;
    if (!is_bare(subject.written) || !coercer->has_schema ||
        !(span_starts(text, "{") || span_starts(text, "[")) ||
        !schema_takes(schema, text.text[0] == '{' ? SCHEMA_OBJECT : SCHEMA_ARRAY) ||
        (schema && schema->comma_list) || !schema_spend(&coercer->work, JSON_STEPS + text.length) ||
        !tree_try_json(coercer->tree, text, &json, &(struct toon_error){ 0 }))
        return false;
    coercer->trying = true;
    const bool coerced =
        coerce(coercer, schema, (struct subject){ &json, .name = subject.name }, value);
    coercer->trying = was_trying;
    coercer->repairs |= coerced ? COERCED_SPELLING : 0;
    return coerced;
}

static bool coerce_as_list(struct coercer *coercer, const struct schema *schema,
                           struct subject subject, struct node *value)
{
    const struct schema *const array = schema_only_form(schema, SCHEMA_ARRAY);
    const char *fault = NULL;
    struct node list;
    /* Only lists of scalars are made, or a schema that holds itself would never end. */
    if (array && array->refused && (!array->item || !schema_takes(array->item, SCHEMA_CONTAINER)) &&
        !schema_names(schema, SCHEMA_STRING) &&
        scalar_as_list(coercer, array, subject.written, &list, &fault)) {
        for (size_t i = 0; i < array->prefix.count; i++)
            if (schema_takes(array->prefix.items[i], SCHEMA_CONTAINER))
                return reject(coercer, schema, subject);
        return coerce(coercer, schema, (struct subject){ &list, .name = subject.name }, value);
    }
    return fault ? fail(coercer, "%s", fault) : reject(coercer, schema, subject);
}

static bool coerce_scalar(struct coercer *coercer, const struct schema *schema,
                          struct subject subject, struct node *value)
{
    const struct node *const written = subject.written;
    if (schema && is_slot(subject))
        return fail(coercer, "%.*s is a slot of the prompt's template", SPAN_QUOTED(subject.name));
    if (coerce_json(coercer, schema, subject, value))
        return true;
    *value = scalar_as_toon(coercer, written);
    if (!schema_accepts(schema, value, &coercer->work) &&
        (coercer->exact || !scalar_coerce(coercer, schema, written, value)))
        return !coercer->exact && coerce_as_list(coercer, schema, subject, value);
    if (written->written < WRITTEN_LAST || value->type != TOON_STRING)
        return true;
    coercer->last.schema = schema;
    coercer->last.text = node_text(written);
    return written->written == WRITTEN_LAST || !may_go_on(coercer, schema, node_text(written)) ||
           fail_followed(coercer, subject);
}

static bool is_nothing(const struct node *written)
{
    return written->type == TOON_NULL ||
           (written->type != TOON_ARRAY && written->length == 0 &&
            written->written != WRITTEN_FOLLOWED &&
            (written->type == TOON_STRING || is_bare(written))) ||
           (is_bare(written) && span_is(node_text(written), "null"));
}

/* A name that is only like a property's gives way to the name itself, and to an earlier one. */
static const struct schema_property *
property_for(struct coercer *coercer, const struct schema *form, const struct node *written,
             const struct node *coerced, const struct node *member)
{
    const struct span name = name_text(member->name);
    const size_t place = (size_t)(member - written->items);
    const struct schema_property *property =
        schema_property(form, name, place < form->property_count ? form->properties + place : NULL);
    if (property || form->property_count == 0 || coercer->exact)
        return property;
    property = schema_property_like(form, name);
    schema_spend(&coercer->work, form->property_count + (property ? written->length : 0));
    if (!property || node_member(written, property->name) || node_member(coerced, property->name))
        return NULL;
    coercer->repairs |= COERCED_NAME;
    return property;
}

/* Under text, `Warning: ...` is valid TOON, but whoever reads only the schema's fields loses it.
 * Nor is `Note: ...` surely an optional `note`, where other keys are spelled right. A schema with
 * `finish` keeps its other fields. */
static bool may_be_rest_of_text(struct coercer *coercer, const struct schema *form,
                                const struct schema_property *property, const struct schema *other,
                                const struct node *member)
{
    if (!coercer->last.text.text || form->property_count == 0 || form->finish)
        return false;
    const bool doubtful = property ? !property->required &&
                                         !span_equal(property->name, name_text(member->name)) &&
                                         schema_property(form, name_text(member[-1].name), NULL)
                                   : !schema_names(other, SCHEMA_ANY);
    return doubtful && may_go_on(coercer, coercer->last.schema, coercer->last.text);
}

static bool coerce_member(struct coercer *coercer, const struct schema *form, struct subject object,
                          const struct node *member, struct node *coerced)
{
    const struct schema_property *const property =
        property_for(coercer, form, object.written, coerced, member);
    const struct subject subject = { member,
                                     .name = property ? property->name : name_text(member->name) };
    const struct schema *const schema =
        property ? property->schema : schema_for_other(form, subject.name, &coercer->work);
    struct node value;
    if (may_be_rest_of_text(coercer, form, property, schema, member))
        return fail(coercer,
                    "the schema has no field '%.*s', so it may be the rest of the text above it",
                    SPAN_QUOTED(name_text(member->name)));
    if (!property && schema && schema->refused == SCHEMA_ANY) {
        fail(coercer, "the schema has no field '%.*s'", SPAN_QUOTED(subject.name));
        if (!object.is_root || coercer->trying)
            return false;
        coercer->tell(coercer->context, NULL, true, coercer->fault.reason);
        return true;
    }
    if (!coerce(coercer, schema, subject, &value))
        return property && !property->required && is_nothing(member) && !coercer->exact &&
               !has_given_up(coercer);
    const bool renamed = !span_equal(subject.name, name_text(member->name));
    node_add(coerced,
             node_named(renamed ? tree_name(coercer->tree, subject.name) : member->name, value));
    return true;
}

static bool coerce_members(struct coercer *coercer, const struct schema *form,
                           struct subject subject, struct node *value)
{
    coercer->last.text.text = NULL;
    NODE_EACH (member, subject.written)
        if (!coerce_member(coercer, form, subject, member, value))
            return false;
    for (size_t i = 0; i < form->property_count; i++) {
        const struct span name = form->properties[i].name;
        if (form->properties[i].required &&
            !(i < value->length && span_equal(name, name_text(value->items[i].name))) &&
            !node_member(value, name))
            return fail(coercer, "%.*s is missing", SPAN_QUOTED(name));
    }
    if (subject.written->written == WRITTEN_OPEN &&
        !(form->property_count > 0 &&
          node_member(value, form->properties[form->property_count - 1].name)))
        return fail(coercer, "the reply stops inside it");
    return true;
}

/* A row is dropped alone. A tuple or a list of scalars would mislead without an item, so it
 * fails as one. */
static bool coerce_items(struct coercer *coercer, const struct schema *form, struct subject subject,
                         struct node *value)
{
    const bool wants_rows = schema_takes(form->item, SCHEMA_OBJECT) &&
                            !schema_takes(form->item, SCHEMA_ONLY(SCHEMA_OBJECT | SCHEMA_NULL));
    const unsigned outer_repairs = coercer->repairs;
    unsigned inner_repairs = 0;
    NODE_EACH (item, subject.written) {
        const size_t index = (size_t)(item - subject.written->items);
        const bool is_row = !coercer->trying && index >= form->prefix.count &&
                            (wants_rows || item->type == TOON_OBJECT);
        const struct tree_mark mark = tree_mark(coercer->tree);
        struct node coerced;
        coercer->repairs = 0;
        if (coerce(coercer, schema_item(form, index),
                   (struct subject){ item, .name = is_row ? span_of("it") : subject.name },
                   &coerced)) {
            node_add(value, node_named(NULL, coerced));
            if (is_row)
                tell_repairs(coercer, item->origin);
            inner_repairs |= coercer->repairs;
        } else if (!is_row || has_given_up(coercer)) {
            return false;
        } else {
            tree_release(coercer->tree, mark);
            coercer->quiet =
                !coercer->tell(coercer->context, item->origin, true, coercer->fault.reason);
        }
    }
    coercer->repairs = outer_repairs | inner_repairs;
    if (value->length > 0 || subject.written->length == 0)
        return true;
    coercer->quiet = false;
    return fail(coercer, "the table has no usable row");
}

static bool finish(struct coercer *coercer, const struct schema *form, struct node *value)
{
    coercer->fault.status = TOON_OK;
    if (!form->finish || form->finish(coercer->tree, value, &coercer->fault))
        return true;
    return coercer->fault.status == TOON_ENOMEM && error_memory(coercer->tree->error);
}

static bool coerce_as(struct coercer *coercer, const struct schema *schema,
                      const struct schema *form, struct subject subject, struct node *value)
{
    const struct node *const written = subject.written;
    if (!tree_container(coercer->tree, written->type, written->length, value) ||
        !(written->type == TOON_OBJECT ? coerce_members : coerce_items)(coercer, form, subject,
                                                                        value))
        return false;
    const bool alone =
        !(schema && schema->needs_more_than_a_form) && form->pattern_property_count == 0;
    if (alone ? !schema_accepts_outside(form, value, &coercer->work)
              : !schema_accepts(schema, value, &coercer->work))
        return reject(coercer, schema, subject);
    return finish(coercer, form, value);
}

/* Whether a field that has one value in this form, such as `kind: cat`, has another. */
static bool has_other_tag(struct coercer *coercer, const struct schema *form,
                          const struct node *written)
{
    schema_spend(&coercer->work, form->property_count / 4);
    for (size_t i = 0; i < form->property_count; i++) {
        const struct schema *const tag = schema_only_form(form->properties[i].schema, SCHEMA_ANY);
        if (!tag || !tag->choices || tag->choices->length != 1 ||
            tag->choices->items->type != TOON_STRING)
            continue;
        const struct node *const member = node_member(written, form->properties[i].name);
        if (node_is(member, TOON_STRING) && !is_nothing(member) &&
            !is_same_word(node_text(member), node_text(tag->choices->items)))
            return true;
    }
    return false;
}

static bool try_forms(struct coercer *coercer, const struct schema *schema, struct subject subject,
                      struct node *value)
{
    const unsigned repairs = coercer->repairs;
    SCHEMA_EACH_FORM (form, schema, schema_type_of(subject.written)) {
        const struct tree_mark mark = tree_mark(coercer->tree);
        coercer->repairs = repairs;
        if (!has_given_up(coercer) && !has_other_tag(coercer, form, subject.written) &&
            coerce_as(coercer, schema, form, subject, value))
            return true;
        tree_release(coercer->tree, mark);
    }
    return false;
}

/* A form that takes the value as TOON reads it is preferred to one that must coerce it. Where tags
 * leave one form, its own fault is told. */
static bool coerce_as_any(struct coercer *coercer, const struct schema *schema,
                          struct subject subject, struct node *value)
{
    const bool was_trying = coercer->trying, was_exact = coercer->exact;
    const struct schema *meant = NULL;
    size_t count = 0;
    SCHEMA_EACH_FORM (form, schema, schema_type_of(subject.written))
        if (count < 2 && !has_other_tag(coercer, form, subject.written) && count++ == 0)
            meant = form;
    if (count == 1)
        return coerce_as(coercer, schema, meant, subject, value);
    coercer->trying = coercer->exact = true;
    bool coerced = try_forms(coercer, schema, subject, value);
    coercer->exact = was_exact;
    coerced = coerced || (!was_exact && try_forms(coercer, schema, subject, value));
    coercer->trying = was_trying;
    return coerced || reject(coercer, schema, subject);
}

/* The text that was read as an object, for a schema that takes none. */
static struct node as_written(struct coercer *coercer, const struct node *object)
{
    struct node text = node_of(TOON_STRING);
    if (object->length > 0)
        text = tree_join(coercer->tree,
                         (struct span[]){ name_text(object->items->name), span_of(": "),
                                          node_text(object->items) },
                         3);
    text.written = object->length > 0 ? object->items->written : object->written;
    return text;
}

static bool coerce(struct coercer *coercer, const struct schema *schema, struct subject subject,
                   struct node *value)
{
    const struct node *const written = subject.written;
    if (has_given_up(coercer))
        return false;
    schema_spend(&coercer->work, 1);
    coercer->last.text.text = NULL;
    if (!node_is_container(written))
        return coerce_scalar(coercer, schema, subject, value);
    if (written->written == WRITTEN_FOLLOWED)
        return fail_followed(coercer, subject);
    if (!schema_takes(schema, schema_type_of(written)) &&
        (is_bare(written) || written->written == WRITTEN_LINE)) {
        const struct node text = as_written(coercer, written);
        return coerce_scalar(coercer, schema, (struct subject){ &text, .name = subject.name },
                             value);
    }
    const struct schema *const form = schema_only_form(schema, schema_type_of(written));
    return form ? coerce_as(coercer, schema, form, subject, value)
                : coerce_as_any(coercer, schema, subject, value);
}

bool schema_coerce(struct coercer *coercer, const struct schema *schema, const struct node *written,
                   struct node *value)
{
    coercer->has_schema = schema;
    const bool coerced =
        coerce(coercer, schema, (struct subject){ written, span_of("the reply"), true }, value) &&
        coercer->work.steps > 0;
    buffer_free(&coercer->scratch);
    if (coerced)
        tell_repairs(coercer, NULL);
    else if (coercer->work.steps == 0)
        error_set(coercer->tree->error, TOON_ELIMIT,
                  "holding the reply to the schema takes too much work");
    else if (coercer->quiet)
        coercer->fault =
            (struct toon_error){ TOON_EINPUT, .reason = "the reply does not fit the schema" };
    return coerced && !tree_failed(coercer->tree);
}
