/* A schema in words, for a message or a prompt. */
#include <inttypes.h>

#include "schema/schema.h"
#include "tree/tape_io.h"

struct describer {
    struct buffer *words;
    size_t start;
    struct toon_error error;
};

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
    else if (size.least == 0)
        snprintf(words, sizeof words, " of at most %" PRIu64, size.beyond - 1);
    else
        snprintf(words, sizeof words, " of %" PRIu64 " to %" PRIu64, size.least, size.beyond - 1);
    if (size.least > 0 || size.beyond > 0)
        add(describer, words, span_of(unit));
}

static void add_bounds(struct describer *describer, const struct schema *schema)
{
    if (schema->minimum.text)
        add(describer, " from ", schema->minimum);
    if (schema->above.text)
        add(describer, " above ", schema->above);
    if (schema->maximum.text)
        add(describer, schema->minimum.text ? " to " : " up to ", schema->maximum);
    if (schema->below.text)
        add(describer, " below ", schema->below);
}

static void add_choices(struct describer *describer, const struct node *choices)
{
    NODE_EACH (choice, choices) {
        add_alternative(describer, "");
        if (choice->type == TOON_STRING && choice->length > 0)
            add(describer, "", node_text(choice));
        else
            tape_write_json(choice, buffer_sink(describer->words), TOON_JSON_COMPACT,
                            &describer->error);
    }
}

static void add_types(struct describer *describer, const struct schema *schema, unsigned types)
{
    if (types & SCHEMA_STRING) {
        add_alternative(describer, "text");
        add_size(describer, schema->characters, " characters");
    }
    if (types & SCHEMA_NUMBER) {
        add_alternative(describer, types & SCHEMA_FRACTION ? "a number" : "an integer");
        add_bounds(describer, schema);
    }
    if (types & SCHEMA_BOOLEAN)
        add_alternative(describer, "true or false");
    if (types & SCHEMA_ARRAY) {
        add_alternative(describer, "a list");
        add_size(describer, schema->items, " items");
    }
    if (types & SCHEMA_OBJECT) {
        add_alternative(describer, "an object");
        add_size(describer, schema->members, " fields");
        for (size_t i = 0, named = 0; i < schema->property_count; i++)
            if (schema->properties[i].required)
                add(describer, named++ ? ", " : " with ", schema->properties[i].name);
    }
    if (types & SCHEMA_NULL)
        add_alternative(describer, "null");
}

static void describe(struct describer *describer, const struct schema *schema, unsigned types)
{
    types &= schema ? ~(unsigned)schema->refused : types;
    if (schema && schema->choices)
        add_choices(describer, schema->choices);
    else if (schema && schema->reference)
        describe(describer, schema->reference, types);
    else if (schema && schema->any_of_count > 0)
        for (size_t i = 0; i < schema->any_of_count; i++)
            describe(describer, schema->any_of[i], types);
    else if (!schema || types == SCHEMA_ANY)
        add_alternative(describer, "a fitting value");
    else
        add_types(describer, schema, types);
}

bool schema_describe(const struct schema *schema, struct buffer *words)
{
    struct describer describer = { words, .start = words->length };
    describe(&describer, schema, SCHEMA_ANY);
    if (words->length == describer.start)
        add(&describer, "allowed", span_of(""));
    return !error_failed(&describer.error);
}
