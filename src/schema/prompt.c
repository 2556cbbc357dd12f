/* A prompt is a template in TOON, and only the rules that the template calls for. */
#include "base/escape.h"
#include "schema/schema.h"

enum { INDENT = 2, DEEPEST = 24, SHOWN_FORMS = 16, LONGEST_PROMPT = 1 << 20 };

struct prompter {
    struct buffer *prompt;
    struct toon_error *error;
    const struct schema *open[DEEPEST]; /* to see a schema that holds itself */
    size_t depth;
    bool has_counts, has_optional;
};

/* Where the next line starts. */
struct margin {
    size_t spaces;
    bool dashed; /* it opens a list's item */
};

static void add_span(struct prompter *prompter, struct span text)
{
    if (prompter->prompt->length > LONGEST_PROMPT)
        error_set(prompter->error, TOON_ELIMIT, "the prompt would be longer than 1 MiB");
    else if (text.length > 0 && !buffer_append(prompter->prompt, text.text, text.length))
        error_memory(prompter->error);
}

static void add(struct prompter *prompter, const char *text)
{
    add_span(prompter, span_of(text));
}

static void add_key(struct prompter *prompter, struct span key)
{
    struct output output;
    if (is_identifier(key.text, key.length) || span_is(key, "<key>")) {
        add_span(prompter, key);
        return;
    }
    if (output_open(&output, buffer_sink(prompter->prompt), prompter->error))
        escape_write(&output, event_of(TOON_STRING, key.text, key.length, SPELLING_RAW),
                     DIALECT_TOON);
    output_close(&output);
}

static void begin_line(struct prompter *prompter, struct margin *margin)
{
    add(prompter, "\n");
    for (size_t i = margin->dashed ? INDENT : 0; i < margin->spaces; i++)
        add(prompter, " ");
    add(prompter, margin->dashed ? "- " : "");
    margin->dashed = false;
}

/* The first alternative of that type, unless the schema takes any scalar too. */
static const struct schema *shape_of(const struct schema *schema, enum schema_type type)
{
    const struct schema *form = NULL;
    schema_forms(schema, type, &form, 1);
    return form && (form->refused || form->property_count > 0 || form->item) ? form : NULL;
}

static struct span description_of(const struct schema *schema)
{
    while (schema && schema->description.length == 0)
        schema = schema->reference;
    return schema ? schema->description : span_of("");
}

/* `about` has the description. */
static void add_slot(struct prompter *prompter, const struct schema *schema,
                     const struct schema *about, bool optional)
{
    struct buffer *const prompt = prompter->prompt;
    const size_t start = prompt->length;
    if (schema && schema->example) {
        add(prompter, schema->example);
        return;
    }
    add(prompter, "<");
    if (!schema_describe(schema, prompt))
        error_memory(prompter->error);
    add(prompter, description_of(about).length > 0 ? ": " : "");
    add_span(prompter, description_of(about));
    add(prompter, optional && !schema_takes(schema, SCHEMA_NULL) ? ">?" : ">");
    prompter->has_optional |= optional && !schema_takes(schema, SCHEMA_NULL);
    for (size_t i = start; i < prompt->length; i++)
        if (is_blank(prompt->bytes[i]))
            prompt->bytes[i] = ' ';
}

static bool is_flat(const struct schema *object)
{
    for (size_t i = 0; i < object->property_count; i++) {
        const struct schema *const cell = object->properties[i].schema;
        if (shape_of(cell, SCHEMA_OBJECT) || (shape_of(cell, SCHEMA_ARRAY) && !cell->comma_list))
            return false;
    }
    return object->property_count > 0;
}

static void add_table(struct prompter *prompter, const struct schema *row, struct margin inside)
{
    for (size_t i = 0; i < row->property_count; i++) {
        add(prompter, i == 0 ? "[N|]{" : "|");
        add_key(prompter, row->properties[i].name);
    }
    add(prompter, "}:");
    begin_line(prompter, &inside);
    for (size_t i = 0; i < row->property_count; i++) {
        const struct schema_property *const cell = row->properties + i;
        add(prompter, i == 0 ? "" : "|");
        add_slot(prompter, cell->schema, cell->schema, !cell->required);
    }
}

/* What a template has no slot for. */
static void add_comment(struct prompter *prompter, const struct schema *schema, struct span name,
                        bool optional, struct margin margin)
{
    const struct schema *const array = shape_of(schema, SCHEMA_ARRAY);
    const bool sized = array && (array->items.least > 0 || array->items.beyond > 0);
    optional |= schema_takes(schema, SCHEMA_NULL) && !array;
    if (!sized && description_of(schema).length == 0 && !(optional && !array))
        return;
    margin.spaces -= margin.dashed ? INDENT : 0;
    margin.dashed = false;
    begin_line(prompter, &margin);
    add(prompter, "# ");
    add_key(prompter, name);
    add(prompter, ": ");
    add_slot(prompter, schema, schema, optional);
}

static void add_fields(struct prompter *prompter, const struct schema *object,
                       struct margin margin);

static void add_array(struct prompter *prompter, const struct schema *array, struct margin inside)
{
    const struct schema *rows[SHOWN_FORMS];
    const size_t count = shape_of(array->item, SCHEMA_OBJECT)
                             ? schema_forms(array->item, SCHEMA_OBJECT, rows, SHOWN_FORMS)
                             : 0;
    const struct schema *const inner = shape_of(array->item, SCHEMA_ARRAY);
    prompter->has_counts = true;
    if (count == 1 && is_flat(rows[0])) {
        add_table(prompter, rows[0], inside);
    } else if (count > 0) {
        add(prompter, "[N]:");
        for (size_t i = 0; i < count && i < SHOWN_FORMS; i++)
            add_fields(prompter, rows[i], (struct margin){ inside.spaces + INDENT, true });
    } else if (inner && inside.spaces < (size_t)DEEPEST * INDENT) {
        add(prompter, "[N]:");
        inside = (struct margin){ inside.spaces + INDENT, true };
        begin_line(prompter, &inside);
        add_array(prompter, inner, inside);
    } else {
        add(prompter, "[N|]: ");
        add_slot(prompter, array->item, array->item, false);
        add(prompter, "|...");
    }
}

static void add_field(struct prompter *prompter, const struct schema_property *field,
                      struct margin *margin)
{
    const struct schema *const object = shape_of(field->schema, SCHEMA_OBJECT);
    const struct schema *const array = shape_of(field->schema, SCHEMA_ARRAY);
    const struct margin inside = { margin->spaces + INDENT, false };
    if (object || array)
        add_comment(prompter, field->schema, field->name, !field->required, *margin);
    begin_line(prompter, margin);
    add_key(prompter, field->name);
    if (array) {
        add_array(prompter, array, inside);
    } else if (object) {
        add(prompter, ":");
        add_fields(prompter, object, inside);
    } else {
        add(prompter, ": ");
        add_slot(prompter, field->schema, field->schema, !field->required);
    }
}

static void add_fields(struct prompter *prompter, const struct schema *object, struct margin margin)
{
    bool repeated = prompter->depth == DEEPEST;
    for (size_t i = 0; i < prompter->depth; i++)
        repeated |= prompter->open[i] == object;
    if (repeated || error_failed(prompter->error)) {
        begin_line(prompter, &margin);
        add(prompter, "<the same fields again>");
        return;
    }
    prompter->open[prompter->depth++] = object;
    for (size_t i = 0; i < object->property_count; i++)
        add_field(prompter, object->properties + i, &margin);
    if (object->property_count == 0)
        add_field(prompter,
                  &(struct schema_property){ span_of("<key>"), object->others, .required = true },
                  &margin);
    prompter->depth--;
}

bool schema_write_prompt(const struct schema *schema, struct buffer *prompt,
                         struct toon_error *error)
{
    struct prompter prompter = { prompt, .error = error };
    const struct schema *objects[SHOWN_FORMS];
    const struct schema *const array = shape_of(schema, SCHEMA_ARRAY);
    const size_t count = array ? 0 : schema_forms(schema, SCHEMA_OBJECT, objects, SHOWN_FORMS);
    if (!array && count == 0)
        return error_set(error, TOON_EINPUT, "a prompt needs a schema of an object or an array");
    add(&prompter, "Reply with only this TOON, filled in:\n");
    for (size_t i = 0; i < count && i < SHOWN_FORMS; i++) {
        add(&prompter, i > 0 ? "\n\nor:\n" : "");
        add_fields(&prompter, objects[i], (struct margin){ 0 });
    }
    if (array) {
        const struct span key = span_of(array->key ? array->key : "items");
        add_field(&prompter, &(struct schema_property){ key, schema, .required = true },
                  &(struct margin){ 0 });
    }
    add(&prompter, "\n\n");
    if (prompter.has_counts)
        add(&prompter, "N is the number of items, which may be 0. ");
    if (prompter.has_optional)
        add(&prompter, "Write null for a ? value that you lack. ");
    add(&prompter, "If text has a |, \", \\ or line break, or starts with - or #, put it in double "
                   "quotes and write "
                   "\\\" \\\\ \\n inside.\n");
    return !error_failed(error);
}
