#include "schema/hold.h"

enum { TRIED_FORMS = 32 };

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
    if (!schema_describe(schema, words))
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
    return tape_failed(holder->tape) || holder->steps == 0;
}

/* A slot that a model copied from the prompt. */
static bool is_slot(struct subject subject)
{
    const struct span text = span_strip(node_text(subject.written), "?");
    if (subject.written->rule != WRITTEN_BARE || !span_is_between(text, '<', '>'))
        return false;
    const struct span words = span_inside(text, 1, 1);
    return span_is(words, "text") || span_starts(words, "text:") || span_starts(words, "text o") ||
           span_equal(words, subject.name);
}

static bool hold_scalar(struct holder *holder, const struct schema *schema, struct subject subject,
                        struct node *value)
{
    if (schema && is_slot(subject))
        return fail(holder, "%.*s is a slot of the prompt's template", SPAN_QUOTED(subject.name));
    *value = scalar_as_toon(holder, subject.written);
    if (schema_accepts(schema, value, &holder->steps) ||
        scalar_settle(holder, schema, subject.written, value))
        return true;
    const struct schema *const array = schema_only_form(schema, SCHEMA_ARRAY);
    const char *fault = NULL;
    struct node list;
    /* Only lists of scalars are made, or a schema that holds itself would never end. */
    if (array && (!array->item || !schema_takes(array->item, SCHEMA_ARRAY | SCHEMA_OBJECT)) &&
        scalar_as_list(holder, array, subject.written, &list, &fault))
        return hold(holder, schema, (struct subject){ &list, .name = subject.name }, value);
    return fault ? fail(holder, "%s", fault) : reject(holder, schema, subject);
}

static bool is_nothing(const struct node *written)
{
    return written->type == TOON_NULL ||
           (written->type != TOON_ARRAY && written->length == 0 &&
            (written->type == TOON_STRING || written->rule == WRITTEN_BARE)) ||
           (written->rule == WRITTEN_BARE && span_is(node_text(written), "null"));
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
    if (property || form->property_count == 0)
        return property;
    property = schema_property_like(form, name);
    const uint64_t cost = form->property_count + (property ? written->length : 0);
    holder->steps -= cost < holder->steps ? cost : holder->steps;
    if (!property || node_member(written, property->name) || node_member(held, property->name))
        return NULL;
    holder->repairs |= HOLD_NAME;
    return property;
}

static bool hold_member(struct holder *holder, const struct schema *form, struct subject object,
                        const struct node *member, struct node *held)
{
    const struct schema_property *const property =
        property_for(holder, form, object.written, held, member);
    const struct schema *const schema = property ? property->schema : form->others;
    const struct subject subject = { member,
                                     .name = property ? property->name : name_text(member->name) };
    struct node value;
    if (!property && schema && schema->refused == SCHEMA_ANY) {
        fail(holder, "the schema has no field '%.*s'", SPAN_QUOTED(subject.name));
        if (!object.is_root || holder->trying)
            return false;
        holder->tell(holder->context, NULL, true, holder->fault.reason);
        return true;
    }
    if (!hold(holder, schema, subject, &value))
        return property && !property->required && is_nothing(member) && !has_given_up(holder);
    const bool renamed = !span_equal(subject.name, name_text(member->name));
    node_add(held,
             node_named(renamed ? tape_name(holder->tape, subject.name) : member->name, value));
    return true;
}

static bool hold_members(struct holder *holder, const struct schema *form, struct subject subject,
                         struct node *value)
{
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

/* A row is dropped alone. A list of scalars would look whole without one, so it fails as one. */
static bool hold_items(struct holder *holder, const struct schema *form, struct subject subject,
                       struct node *value)
{
    const bool wants_rows = !schema_takes(form->item, SCHEMA_ONLY(SCHEMA_OBJECT | SCHEMA_NULL));
    const unsigned outer_repairs = holder->repairs;
    unsigned inner_repairs = 0;
    NODE_EACH (item, subject.written) {
        const bool is_row = !holder->trying && (wants_rows || item->type == TOON_OBJECT);
        const struct tape_mark mark = tape_mark(holder->tape);
        struct node held;
        holder->repairs = 0;
        if (hold(holder, form->item,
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
    const bool alone = schema && !schema->reference && schema->any_of_count == 0;
    if (alone ? !schema_accepts_outside(form, value)
              : !schema_accepts(schema, value, &holder->steps))
        return reject(holder, schema, subject);
    return finish(holder, form, value);
}

/* What TOON gives is preferred to what any alternative could make of it. */
static bool hold_as_any(struct holder *holder, const struct schema *schema, struct subject subject,
                        struct node *value)
{
    const struct schema *forms[TRIED_FORMS + 1] = { schema_only_form(NULL, SCHEMA_ANY) };
    const size_t count =
        schema_forms(schema, schema_type_of(subject.written), forms + 1, TRIED_FORMS);
    const bool was_trying = holder->trying;
    const unsigned repairs = holder->repairs;
    bool held = false;
    holder->trying = true;
    for (size_t i = 0;
         count > 0 && i <= count && i <= TRIED_FORMS && !held && !has_given_up(holder); i++) {
        const struct tape_mark mark = tape_mark(holder->tape);
        holder->repairs = repairs;
        if (!(held = hold_as(holder, schema, forms[i], subject, value)))
            tape_release(holder->tape, mark);
    }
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
    text.rule = WRITTEN_BARE;
    return text;
}

static bool hold(struct holder *holder, const struct schema *schema, struct subject subject,
                 struct node *value)
{
    const struct node *const written = subject.written;
    if (has_given_up(holder))
        return false;
    holder->steps--;
    if (!node_is_container(written))
        return hold_scalar(holder, schema, subject, value);
    const struct schema *form = NULL;
    const size_t forms = schema_forms(schema, schema_type_of(written), &form, 1);
    if (forms == 0 && (written->rule == WRITTEN_BARE || written->rule == WRITTEN_LINE)) {
        const struct node text = as_written(holder, written);
        return hold_scalar(holder, schema, (struct subject){ &text, .name = subject.name }, value);
    }
    return forms == 1 ? hold_as(holder, schema, form, subject, value)
                      : hold_as_any(holder, schema, subject, value);
}

bool schema_hold(struct holder *holder, const struct schema *schema, const struct node *written,
                 struct node *value)
{
    const bool held =
        hold(holder, schema, (struct subject){ written, span_of("the reply"), true }, value);
    buffer_free(&holder->scratch);
    if (held)
        tell_repairs(holder, NULL);
    else if (holder->steps == 0)
        error_set(holder->tape->error, TOON_ELIMIT,
                  "the schema has too many ways to read the reply");
    else if (holder->wordless)
        holder->fault =
            (struct toon_error){ TOON_EINPUT, .reason = "the reply does not fit the schema" };
    return held && !tape_failed(holder->tape);
}
