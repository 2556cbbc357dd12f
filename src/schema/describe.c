/* A schema in words, for a message or a prompt. */
#include <inttypes.h>

#include "base/number.h"
#include "schema/format.h"
#include "schema/pattern.h"
#include "tree/io.h"

/* Zod bounds every integer by this. */
#define SAFE_INTEGER "9007199254740991"

/* Pydantic's Decimal is a number, or text with this pattern, which only spells one. */
#define DECIMAL_PATTERN "^(?!^[-+.]*$)[+-]?0*\\d*\\.?\\d*$"

enum { SHORT_PATTERN = 60, SAMPLE_STEPS = 1 << 12 };

struct describer {
    struct buffer *words;
    size_t start;
    bool brief;
    struct toon_error error;
};

static void describe(struct describer *describer, const struct schema *schema, unsigned types);

static void add(struct describer *describer, const char *before, struct span text)
{
    if (!buffer_append(describer->words, before, strlen(before)) ||
        (text.length > 0 && !buffer_append(describer->words, text.text, text.length)))
        error_memory(&describer->error);
}

static void add_alternative(struct describer *describer, const char *words)
{
    add(describer, describer->words->length > describer->start ? " or " : "", span_of(words));
}

static void add_size(struct describer *describer, struct schema_size size, const char *unit)
{
    char words[64];
    if (size.beyond == 0)
        snprintf(words, sizeof words, " of at least %" PRIu64, size.least);
    else if (size.least + 1 == size.beyond)
        snprintf(words, sizeof words, " of exactly %" PRIu64, size.least);
    else if (size.least == 0)
        snprintf(words, sizeof words, " of at most %" PRIu64, size.beyond - 1);
    else
        snprintf(words, sizeof words, " of %" PRIu64 " to %" PRIu64, size.least, size.beyond - 1);
    if (size.least > 0 || size.beyond > 0)
        add(describer, words, span_of(unit));
}

static bool is_shown(const struct describer *describer, struct span bound, const char *usual)
{
    return bound.text && !(describer->brief && number_compare(bound, span_of(usual)) == 0);
}

static void add_bounds(struct describer *describer, const struct schema *form)
{
    const bool from = is_shown(describer, form->minimum, "-" SAFE_INTEGER);
    if (from)
        add(describer, " from ", form->minimum);
    if (form->above.text)
        add(describer, " above ", form->above);
    if (is_shown(describer, form->maximum, SAFE_INTEGER))
        add(describer, from ? " to " : " up to ", form->maximum);
    if (form->below.text)
        add(describer, " below ", form->below);
    if (form->multiple_of.text)
        add(describer, " that is a multiple of ", form->multiple_of);
}

static void add_choices(struct describer *describer, const struct node *choices, unsigned types)
{
    NODE_EACH (choice, choices) {
        if (!(schema_type_of(choice) & types))
            continue;
        add_alternative(describer, "");
        if (choice->type == TOON_STRING && choice->length > 0)
            add(describer, "", node_text(choice));
        else
            tree_write_json(choice, buffer_sink(describer->words), TOON_JSON_COMPACT,
                            &describer->error);
    }
}

static bool allows_sample(const struct pattern *pattern, const struct format *format)
{
    return pattern_matches(pattern, span_of(format->sample),
                           &(struct schema_work){ SAMPLE_STEPS, &(struct toon_error){ 0 } });
}

/* Zod spells each format out in a long pattern, which its words say better. */
static void add_patterns(struct describer *describer, const struct schema *form,
                         const struct format *format)
{
    if (form->merged[0]) {
        add_patterns(describer, form->merged[0], format);
        add_patterns(describer, form->merged[1], format);
    } else if (form->pattern && !(format && form->pattern->source.length > SHORT_PATTERN &&
                                  allows_sample(form->pattern, format))) {
        add(describer, " matching /", form->pattern->source);
        add(describer, "/", span_of(""));
    }
}

static void add_text(struct describer *describer, const struct schema *form)
{
    const struct format *format = format_next(form->format, NULL);
    while (format && form->pattern && !allows_sample(form->pattern, format))
        format = format_next(form->format, format);
    add_alternative(describer, format ? format->words : "text");
    if (!format && form->format.length > 0)
        add(describer, " in the format ", form->format);
    add_size(describer, form->characters, " characters");
    add_patterns(describer, form, format);
}

static void add_object(struct describer *describer, const struct schema *form)
{
    add_alternative(describer, "an object");
    add_size(describer, form->members, " fields");
    if (describer->brief)
        return;
    for (size_t i = 0, named = 0; i < form->property_count; i++)
        if (form->properties[i].required)
            add(describer, named++ ? ", " : " with ", form->properties[i].name);
    if (form->names) {
        const size_t start = describer->start;
        add(describer, " whose keys are ", span_of(""));
        describer->start = describer->words->length;
        describe(describer, form->names, SCHEMA_STRING);
        describer->start = start;
    }
}

static void add_types(struct describer *describer, const struct schema *form, unsigned types)
{
    if (types & SCHEMA_STRING)
        add_text(describer, form);
    if (types & SCHEMA_NUMBER) {
        add_alternative(describer, types & SCHEMA_FRACTION ? "a number" : "an integer");
        add_bounds(describer, form);
    }
    if (types & SCHEMA_BOOLEAN)
        add_alternative(describer, "true or false");
    if (types & SCHEMA_ARRAY) {
        add_alternative(describer, "a list");
        add_size(describer, form->items, " items");
        add(describer, form->unique ? " with no repeats" : "", span_of(""));
    }
    if (types & SCHEMA_OBJECT)
        add_object(describer, form);
    if (types & SCHEMA_NULL)
        add_alternative(describer, "null");
}

/* With no `type`, the types that its other keywords are about. */
static unsigned types_meant(const struct schema *form)
{
    const bool text = form->pattern || form->format.text || form->characters.least > 0 ||
                      form->characters.beyond > 0;
    const bool number = form->minimum.text || form->maximum.text || form->above.text ||
                        form->below.text || form->multiple_of.text;
    return (text ? SCHEMA_STRING : 0U) | (number ? SCHEMA_NUMBER : 0U);
}

static void describe(struct describer *describer, const struct schema *schema, unsigned types)
{
    unsigned plain = 0; /* containers that were named, since several forms read alike */
    SCHEMA_EACH_FORM (form, schema, types) {
        const unsigned taken = types & ~(unsigned)form->refused & ~plain;
        if (describer->brief && form->pattern && span_is(form->pattern->source, DECIMAL_PATTERN) &&
            schema_takes(schema, types & SCHEMA_FRACTION & form->refused))
            continue;
        if (form->choices)
            add_choices(describer, form->choices, taken);
        else if (form->refused || types != SCHEMA_ANY)
            add_types(describer, form, taken);
        else if (types_meant(form))
            add_types(describer, form, types_meant(form));
        else
            add_alternative(describer, describer->brief ? "any JSON value" : "a fitting value");
        plain |= describer->brief ? taken & SCHEMA_OBJECT : 0;
    }
}

bool schema_describe(const struct schema *schema, unsigned types, bool brief, struct buffer *words)
{
    struct describer describer = { words, words->length, .brief = brief };
    describe(&describer, schema, types);
    if (words->length == describer.start)
        add(&describer, "allowed", span_of(""));
    return !error_failed(&describer.error);
}
