#include "schema/hold.h"

#include "base/names.h"
#include "schema/format.h"
#include "schema/pattern.h"
#include "tree/tape_io.h"

enum { JSON_STEPS = 64 }; /* for starting a parser */

/* A value as it was written, and what to call it. */
struct subject {
    const struct node *written;
    struct span name;
    bool is_root;
};

static bool hold(struct holder *holder, const struct schema *schema, struct subject subject,
                 struct node *value);

static PRINTF_LIKE(2, 3) bool fail(struct holder *holder, const char *format, ...)
{
    if (holder->trying || holder->wordless)
        return false;
    va_list arguments;
    va_start(arguments, format);
    holder->fault.status = TOON_OK;
    holder->followed = false;
    error_format(&holder->fault, TOON_EINPUT, format, arguments);
    va_end(arguments);
    return false;
}

static bool reject(struct holder *holder, const struct schema *schema, struct subject subject)
{
    struct buffer *const words = &holder->scratch;
    words->length = 0;
    if (holder->trying || holder->wordless)
        return false;
    if (!schema_describe(schema, SCHEMA_ANY, false, words))
        return error_memory(holder->tape->error);
    if (node_is_container(subject.written))
        return fail(holder, "%.*s is not %s", SPAN_QUOTED(subject.name), words->bytes);
    return fail(holder, "%.*s '%.*s' is not %s", SPAN_QUOTED(subject.name),
                SPAN_QUOTED(node_text(subject.written)), words->bytes);
}

static void tell_repairs(struct holder *holder, const void *origin)
{
    static const char *const messages[] = {
        "brackets or quotes in a list",
        "a fraction is not a plain number",
        "a value is not spelled as the schema has it",
        "a field is not named as the schema has it",
    };
    for (unsigned i = 0; i < sizeof messages / sizeof *messages; i++)
        if (holder->repairs >> i & 1)
            holder->tell(holder->context, origin, false, messages[i]);
    holder->repairs = 0;
}

static bool has_given_up(const struct holder *holder)
{
    return tape_failed(holder->tape) || holder->work.steps == 0;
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
static bool may_go_on(struct holder *holder, const struct schema *schema, struct span text)
{
    SCHEMA_EACH_FORM (form, schema, SCHEMA_STRING) {
        if (form->choices || format_next(form->format, NULL))
            continue;
        if (!form->pattern)
            return true;
        const struct node longer =
            tape_join(holder->tape, (struct span[]){ text, span_of(" a") }, 2);
        if (pattern_matches(form->pattern, node_text(&longer), &holder->work) ||
            span_find(text, ' '))
            return true;
    }
    return false;
}

static bool fail_followed(struct holder *holder, struct subject subject)
{
    fail(holder, "%.*s is not in quotes, so the text after it may be the rest of it",
         SPAN_QUOTED(subject.name));
    holder->followed = true;
    return false;
}

/* No encoder leaves `{}` or `[1, 2]` unquoted, so where a container will do, it is one. */
static bool hold_json(struct holder *holder, const struct schema *schema, struct subject subject,
                      struct node *value)
{
    const struct span text = node_text(subject.written);
    const bool was_trying = holder->trying;
    struct node json;
    if (!is_bare(subject.written) || !holder->has_schema ||
        !(span_starts(text, "{") || span_starts(text, "[")) ||
        !schema_takes(schema, text.text[0] == '{' ? SCHEMA_OBJECT : SCHEMA_ARRAY) ||
        (schema && schema->comma_list) || !schema_spend(&holder->work, JSON_STEPS + text.length) ||
        !tape_try_json(holder->tape, text, &json, &(struct toon_error){ 0 }))
        return false;
    holder->trying = true;
    const bool held = hold(holder, schema, (struct subject){ &json, .name = subject.name }, value);
    holder->trying = was_trying;
    holder->repairs |= held ? HOLD_SPELLING : 0;
    return held;
}

static bool hold_as_list(struct holder *holder, const struct schema *schema, struct subject subject,
                         struct node *value)
{
    const struct schema *const array = schema_only_form(schema, SCHEMA_ARRAY);
    const char *fault = NULL;
    struct node list;
    /* Only lists of scalars are made, or a schema that holds itself would never end. */
    if (array && array->refused && (!array->item || !schema_takes(array->item, SCHEMA_CONTAINER)) &&
        !schema_names(schema, SCHEMA_STRING) &&
        scalar_as_list(holder, array, subject.written, &list, &fault)) {
        for (size_t i = 0; i < array->prefix.count; i++)
            if (schema_takes(array->prefix.items[i], SCHEMA_CONTAINER))
                return reject(holder, schema, subject);
        return hold(holder, schema, (struct subject){ &list, .name = subject.name }, value);
    }
    return fault ? fail(holder, "%s", fault) : reject(holder, schema, subject);
}

static bool hold_scalar(struct holder *holder, const struct schema *schema, struct subject subject,
                        struct node *value)
{
    const struct node *const written = subject.written;
    if (schema && is_slot(subject))
        return fail(holder, "%.*s is a slot of the prompt's template", SPAN_QUOTED(subject.name));
    if (hold_json(holder, schema, subject, value))
        return true;
    *value = scalar_as_toon(holder, written);
    if (!schema_accepts(schema, value, &holder->work) &&
        (holder->exact || !scalar_settle(holder, schema, written, value)))
        return !holder->exact && hold_as_list(holder, schema, subject, value);
    if (written->rule < WRITTEN_LAST || value->type != TOON_STRING)
        return true;
    holder->last.schema = schema;
    holder->last.text = node_text(written);
    return written->rule == WRITTEN_LAST || !may_go_on(holder, schema, node_text(written)) ||
           fail_followed(holder, subject);
}

static bool is_nothing(const struct node *written)
{
    return written->type == TOON_NULL ||
           (written->type != TOON_ARRAY && written->length == 0 &&
            written->rule != WRITTEN_FOLLOWED &&
            (written->type == TOON_STRING || is_bare(written))) ||
           (is_bare(written) && span_is(node_text(written), "null"));
}

/* A name that is only like a property's gives way to the name itself, and to an earlier one. */
static const struct schema_property *property_for(struct holder *holder, const struct schema *form,
                                                  const struct node *written,
                                                  const struct node *held,
                                                  const struct node *member)
{
    const struct span name = name_text(member->name);
    const size_t place = (size_t)(member - written->items);
    const struct schema_property *property =
        schema_property(form, name, place < form->property_count ? form->properties + place : NULL);
    if (property || form->property_count == 0 || holder->exact)
        return property;
    property = schema_property_like(form, name);
    schema_spend(&holder->work, form->property_count + (property ? written->length : 0));
    if (!property || node_member(written, property->name) || node_member(held, property->name))
        return NULL;
    holder->repairs |= HOLD_NAME;
    return property;
}

static const struct schema *schema_for_other(struct holder *holder, const struct schema *form,
                                             struct span name)
{
    for (size_t i = 0; i < form->pattern_property_count; i++)
        if (pattern_matches(form->pattern_properties[i].pattern, name, &holder->work))
            return form->pattern_properties[i].schema;
    return form->others;
}

/* Under text, `Warning: ...` is valid TOON, but whoever reads only the schema's fields loses it.
 * Nor is `Note: ...` surely an optional `note`, where other keys are spelled right. A schema with
 * `finish` keeps its other fields. */
static bool may_be_rest_of_text(struct holder *holder, const struct schema *form,
                                const struct schema_property *property, const struct schema *other,
                                const struct node *member)
{
    if (!holder->last.text.text || form->property_count == 0 || form->finish)
        return false;
    const bool doubtful = property ? !property->required &&
                                         !span_equal(property->name, name_text(member->name)) &&
                                         schema_property(form, name_text(member[-1].name), NULL)
                                   : !schema_names(other, SCHEMA_ANY);
    return doubtful && may_go_on(holder, holder->last.schema, holder->last.text);
}

static bool hold_member(struct holder *holder, const struct schema *form, struct subject object,
                        const struct node *member, struct node *held)
{
    const struct schema_property *const property =
        property_for(holder, form, object.written, held, member);
    const struct subject subject = { member,
                                     .name = property ? property->name : name_text(member->name) };
    const struct schema *const schema =
        property ? property->schema : schema_for_other(holder, form, subject.name);
    struct node value;
    if (may_be_rest_of_text(holder, form, property, schema, member))
        return fail(holder,
                    "the schema has no field '%.*s', so it may be the rest of the text above it",
                    SPAN_QUOTED(name_text(member->name)));
    if (!property && schema && schema->refused == SCHEMA_ANY) {
        fail(holder, "the schema has no field '%.*s'", SPAN_QUOTED(subject.name));
        if (!object.is_root || holder->trying)
            return false;
        holder->tell(holder->context, NULL, true, holder->fault.reason);
        return true;
    }
    if (!hold(holder, schema, subject, &value))
        return property && !property->required && is_nothing(member) && !holder->exact &&
               !has_given_up(holder);
    const bool renamed = !span_equal(subject.name, name_text(member->name));
    node_add(held,
             node_named(renamed ? tape_name(holder->tape, subject.name) : member->name, value));
    return true;
}

static bool hold_members(struct holder *holder, const struct schema *form, struct subject subject,
                         struct node *value)
{
    holder->last.text.text = NULL;
    NODE_EACH (member, subject.written)
        if (!hold_member(holder, form, subject, member, value))
            return false;
    for (size_t i = 0; i < form->property_count; i++) {
        const struct span name = form->properties[i].name;
        if (form->properties[i].required &&
            !(i < value->length && span_equal(name, name_text(value->items[i].name))) &&
            !node_member(value, name))
            return fail(holder, "%.*s is missing", SPAN_QUOTED(name));
    }
    if (subject.written->rule == WRITTEN_OPEN &&
        !(form->property_count > 0 &&
          node_member(value, form->properties[form->property_count - 1].name)))
        return fail(holder, "the reply stops inside it");
    return true;
}

/* A row is dropped alone. A tuple or a list of scalars would mislead without an item, so it
 * fails as one. */
static bool hold_items(struct holder *holder, const struct schema *form, struct subject subject,
                       struct node *value)
{
    const bool wants_rows = schema_takes(form->item, SCHEMA_OBJECT) &&
                            !schema_takes(form->item, SCHEMA_ONLY(SCHEMA_OBJECT | SCHEMA_NULL));
    const unsigned outer_repairs = holder->repairs;
    unsigned inner_repairs = 0;
    NODE_EACH (item, subject.written) {
        const size_t index = (size_t)(item - subject.written->items);
        const bool is_row = !holder->trying && index >= form->prefix.count &&
                            (wants_rows || item->type == TOON_OBJECT);
        const struct tape_mark mark = tape_mark(holder->tape);
        struct node held;
        holder->repairs = 0;
        if (hold(holder, schema_item(form, index),
                 (struct subject){ item, .name = is_row ? span_of("it") : subject.name }, &held)) {
            node_add(value, node_named(NULL, held));
            if (is_row)
                tell_repairs(holder, item->origin);
            inner_repairs |= holder->repairs;
        } else if (!is_row || has_given_up(holder)) {
            return false;
        } else {
            tape_release(holder->tape, mark);
            holder->wordless =
                !holder->tell(holder->context, item->origin, true, holder->fault.reason);
        }
    }
    holder->repairs = outer_repairs | inner_repairs;
    if (value->length > 0 || subject.written->length == 0)
        return true;
    holder->wordless = false;
    return fail(holder, "the table has no usable row");
}

static bool finish(struct holder *holder, const struct schema *form, struct node *value)
{
    holder->fault.status = TOON_OK;
    if (!form->finish || form->finish(holder->tape, value, &holder->fault))
        return true;
    return holder->fault.status == TOON_ENOMEM && error_memory(holder->tape->error);
}

static bool hold_as(struct holder *holder, const struct schema *schema, const struct schema *form,
                    struct subject subject, struct node *value)
{
    const struct node *const written = subject.written;
    if (!tape_container(holder->tape, written->type, written->length, value) ||
        !(written->type == TOON_OBJECT ? hold_members : hold_items)(holder, form, subject, value))
        return false;
    const bool alone =
        !(schema && schema->needs_more_than_a_form) && form->pattern_property_count == 0;
    if (alone ? !schema_accepts_outside(form, value, &holder->work)
              : !schema_accepts(schema, value, &holder->work))
        return reject(holder, schema, subject);
    return finish(holder, form, value);
}

/* Whether a field that has one value in this form, such as `kind: cat`, has another. */
static bool has_other_tag(struct holder *holder, const struct schema *form,
                          const struct node *written)
{
    schema_spend(&holder->work, form->property_count / 4);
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

static bool try_forms(struct holder *holder, const struct schema *schema, struct subject subject,
                      struct node *value)
{
    const unsigned repairs = holder->repairs;
    SCHEMA_EACH_FORM (form, schema, schema_type_of(subject.written)) {
        const struct tape_mark mark = tape_mark(holder->tape);
        holder->repairs = repairs;
        if (!has_given_up(holder) && !has_other_tag(holder, form, subject.written) &&
            hold_as(holder, schema, form, subject, value))
            return true;
        tape_release(holder->tape, mark);
    }
    return false;
}

/* A form that takes the value as TOON reads it is preferred to one that must settle it. Where tags
 * leave one form, its own fault is told. */
static bool hold_as_any(struct holder *holder, const struct schema *schema, struct subject subject,
                        struct node *value)
{
    const bool was_trying = holder->trying, was_exact = holder->exact;
    const struct schema *meant = NULL;
    size_t count = 0;
    SCHEMA_EACH_FORM (form, schema, schema_type_of(subject.written))
        if (count < 2 && !has_other_tag(holder, form, subject.written) && count++ == 0)
            meant = form;
    if (count == 1)
        return hold_as(holder, schema, meant, subject, value);
    holder->trying = holder->exact = true;
    bool held = try_forms(holder, schema, subject, value);
    holder->exact = was_exact;
    held = held || (!was_exact && try_forms(holder, schema, subject, value));
    holder->trying = was_trying;
    return held || reject(holder, schema, subject);
}

/* The text that was read as an object, for a schema that takes none. */
static struct node as_written(struct holder *holder, const struct node *object)
{
    struct node text = node_of(TOON_STRING);
    if (object->length > 0)
        text = tape_join(holder->tape,
                         (struct span[]){ name_text(object->items->name), span_of(": "),
                                          node_text(object->items) },
                         3);
    text.rule = object->length > 0 ? object->items->rule : object->rule;
    return text;
}

static bool hold(struct holder *holder, const struct schema *schema, struct subject subject,
                 struct node *value)
{
    const struct node *const written = subject.written;
    if (has_given_up(holder))
        return false;
    schema_spend(&holder->work, 1);
    holder->last.text.text = NULL;
    if (!node_is_container(written))
        return hold_scalar(holder, schema, subject, value);
    if (written->rule == WRITTEN_FOLLOWED)
        return fail_followed(holder, subject);
    if (!schema_takes(schema, schema_type_of(written)) &&
        (is_bare(written) || written->rule == WRITTEN_LINE)) {
        const struct node text = as_written(holder, written);
        return hold_scalar(holder, schema, (struct subject){ &text, .name = subject.name }, value);
    }
    const struct schema *const form = schema_only_form(schema, schema_type_of(written));
    return form ? hold_as(holder, schema, form, subject, value)
                : hold_as_any(holder, schema, subject, value);
}

bool schema_hold(struct holder *holder, const struct schema *schema, const struct node *written,
                 struct node *value)
{
    holder->has_schema = schema;
    const bool held =
        hold(holder, schema, (struct subject){ written, span_of("the reply"), true }, value) &&
        holder->work.steps > 0;
    buffer_free(&holder->scratch);
    if (held)
        tell_repairs(holder, NULL);
    else if (holder->work.steps == 0)
        error_set(holder->tape->error, TOON_ELIMIT,
                  "holding the reply to the schema takes too much work");
    else if (holder->wordless)
        holder->fault =
            (struct toon_error){ TOON_EINPUT, .reason = "the reply does not fit the schema" };
    return held && !tape_failed(holder->tape);
}
