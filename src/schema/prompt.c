/* A prompt is a template in TOON, and only the rules that the template calls for. */
#include "base/escape.h"
#include "schema/pattern.h"

enum { INDENT = 2, DEEPEST = 24, LONGEST_PROMPT = 1 << 20 };

/* Where a value stands, and what to call it. */
struct place {
    enum { AT_ROOT, AT_KEY, AT_ANY_KEY, AT_ITEM } kind;
    struct span key;  /* or that of the container, where the value has none of its own */
    const char *slot; /* what stands for any key */
    bool optional;
};

/* The forms of a value that take lines of their own. */
struct shapes {
    const struct schema *first;
    size_t count;
};

struct prompter {
    struct buffer *prompt; /* or the notes, while one is written */
    struct buffer notes;   /* what the template has no slot for */
    struct toon_error *error;
    struct {
        struct shapes shapes;
        struct place place;
    } open[DEEPEST]; /* to see a schema that holds itself */
    size_t depth;
    bool has_counts, has_optional, has_unions, has_any_keys;
};

/* Where the next line starts. */
struct margin {
    size_t spaces;
    bool dashed; /* it opens a list's item */
};

static void add_value(struct prompter *prompter, const struct schema *schema, struct place place,
                      struct margin *margin);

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
    if (is_identifier(key.text, key.length)) {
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

/* A form with no `type` takes any scalar too, and gets a slot unless it tells what it holds. */
static bool has_shape(const struct schema *form, enum schema_type type)
{
    if ((form->refused & type) || form->choices || form->comma_list)
        return false;
    return form->refused || (type == SCHEMA_ARRAY ? form->item || form->prefix.count > 0
                                                  : form->property_count > 0 || form->others);
}

static struct shapes shapes_of(const struct schema *schema)
{
    struct shapes shapes = { 0 };
    SCHEMA_EACH_FORM (form, schema, SCHEMA_CONTAINER) {
        shapes.count += (size_t)has_shape(form, SCHEMA_OBJECT) + has_shape(form, SCHEMA_ARRAY);
        shapes.first = shapes.first || shapes.count == 0 ? shapes.first : form;
    }
    return shapes;
}

/* Its own, or else that of the only thing that it stands for. */
static struct span description_of(const struct schema *schema)
{
    const struct schema *const form = schema_only_form(schema, SCHEMA_ONLY(SCHEMA_NULL));
    return schema && schema->description.length > 0 ? schema->description
           : form                                   ? form->description
                                                    : span_of("");
}

/* On one line. */
static void add_words(struct prompter *prompter, const struct schema *schema, unsigned types)
{
    struct buffer *const prompt = prompter->prompt;
    const size_t start = prompt->length;
    if (error_failed(prompter->error))
        return;
    if (!schema_describe(schema, types, true, prompt))
        error_memory(prompter->error);
    add(prompter, description_of(schema).length > 0 ? ": " : "");
    add_span(prompter, description_of(schema));
    for (size_t i = start; i < prompt->length; i++)
        if (is_blank(prompt->bytes[i]))
            prompt->bytes[i] = ' ';
}

/* Whether it has one value, which TOON reads as itself without quotes. */
static bool is_constant(const struct schema *schema)
{
    const struct schema *const form = schema_only_form(schema, SCHEMA_ANY);
    if (!form || !form->choices || form->choices->length != 1)
        return false;
    const struct node *const only = form->choices->items;
    return only->type == TOON_STRING ? is_identifier(only->text, only->length)
                                     : !node_is_container(only);
}

static void add_slot(struct prompter *prompter, const struct schema *schema, unsigned types,
                     bool optional)
{
    if (schema && schema->example) {
        add(prompter, schema->example);
        return;
    }
    if (is_constant(schema) && description_of(schema).length == 0) {
        add_words(prompter, schema, types);
        return;
    }
    optional &= !schema_takes(schema, SCHEMA_NULL);
    prompter->has_optional |= optional;
    add(prompter, "<");
    add_words(prompter, schema, types);
    add(prompter, optional ? ">?" : ">");
}

static void add_name(struct prompter *prompter, struct place place)
{
    add(prompter, place.kind == AT_ITEM ? "each item of " : "");
    add(prompter, place.kind == AT_ANY_KEY ? "each value of " : "");
    if (place.key.text)
        add_key(prompter, place.key);
    else
        add(prompter, "the whole reply");
}

static void add_note(struct prompter *prompter, const struct schema *schema, struct place place)
{
    const bool nullable = schema_names(schema, SCHEMA_NULL);
    bool needed = nullable || place.optional || description_of(schema).length > 0;
    SCHEMA_EACH_FORM (form, schema, SCHEMA_CONTAINER)
        needed |= form->unique || form->members.least > 0 || form->members.beyond > 0 ||
                  (form->prefix.count == 0 && (form->items.least > 0 || form->items.beyond > 0));
    if (!needed)
        return;
    struct buffer *const prompt = prompter->prompt;
    prompter->prompt = &prompter->notes;
    add(prompter, "- ");
    add_name(prompter, place);
    add(prompter, place.optional && !nullable ? " may be left out, and is " : " is ");
    add_words(prompter, schema, SCHEMA_CONTAINER | (nullable ? SCHEMA_NULL : 0));
    add(prompter, "\n");
    prompter->prompt = prompt;
}

/* The form of an array's items, if a table can hold them. */
static const struct schema *row_of(const struct schema *array)
{
    const struct shapes shapes = shapes_of(array->item);
    const struct schema *const row = shapes.first;
    if (shapes.count != 1 || array->prefix.count > 0 || row->property_count == 0 ||
        schema_names(array->item, SCHEMA_ONLY(SCHEMA_OBJECT)) ||
        schema_names(row->others, SCHEMA_ANY) || row->pattern_property_count > 0)
        return NULL;
    for (size_t i = 0; i < row->property_count; i++)
        if (shapes_of(row->properties[i].schema).count > 0)
            return NULL;
    return row;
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
        add(prompter, i == 0 ? "" : "|");
        add_slot(prompter, row->properties[i].schema, SCHEMA_ANY, !row->properties[i].required);
    }
}

static void add_array(struct prompter *prompter, const struct schema *array, struct span key,
                      struct margin inside)
{
    const struct place place = { AT_ITEM, .key = key };
    const size_t fixed = array->prefix.count;
    const bool goes_on =
        fixed == 0 || (schema_takes(array->item, SCHEMA_ANY) && array->items.beyond - 1 > fixed);
    const struct schema *const row = row_of(array);
    bool on_one_line = true;
    char count[32] = "[N";
    prompter->has_counts |= goes_on;
    if (row) {
        add_note(prompter, array->item, place);
        add_table(prompter, row, inside);
        return;
    }
    for (size_t i = 0; i < fixed + goes_on; i++)
        on_one_line &= shapes_of(schema_item(array, i)).count == 0;
    if (!goes_on)
        snprintf(count, sizeof count, "[%zu", fixed);
    add(prompter, count);
    add(prompter, on_one_line ? "|]: " : "]:");
    for (size_t i = 0; i < fixed + goes_on; i++) {
        add(prompter, on_one_line && i > 0 ? "|" : "");
        if (on_one_line)
            add_slot(prompter, schema_item(array, i), SCHEMA_ANY, false);
        else
            add_value(prompter, schema_item(array, i), place,
                      &(struct margin){ inside.spaces + INDENT, true });
    }
    add(prompter, on_one_line && goes_on ? "|..." : "");
}

/* A slot for a key, and the rest of its line or lines. */
static void add_entry(struct prompter *prompter, const struct schema *object,
                      const struct schema_pattern_property *rule, struct span key,
                      struct margin *margin)
{
    struct buffer *const prompt = prompter->prompt, slot = { 0 };
    const struct schema *const names = object->names;
    prompter->has_any_keys = true;
    prompter->prompt = &slot;
    add(prompter, "<key");
    if (rule->pattern) {
        add(prompter, " matching /");
        add_span(prompter, rule->pattern->source);
        add(prompter, "/");
    } else if (names && !(names->only_types && !schema_has_branches(names))) {
        add(prompter, " that is ");
        add_words(prompter, names, SCHEMA_STRING);
    }
    add(prompter, ">");
    prompter->prompt = prompt;
    if (!error_failed(prompter->error))
        add_value(prompter, rule->schema, (struct place){ AT_ANY_KEY, key, .slot = slot.bytes },
                  margin);
    buffer_free(&slot);
}

static void add_fields(struct prompter *prompter, const struct schema *object, struct span key,
                       struct margin *margin)
{
    const struct schema *const others = object->others;
    const struct schema *const names = schema_only_form(object->names, SCHEMA_STRING);
    for (size_t i = 0; i < object->property_count; i++) {
        const struct schema_property *const field = object->properties + i;
        if (schema_takes(field->schema, SCHEMA_ANY))
            add_value(prompter, field->schema,
                      (struct place){ AT_KEY, field->name, .optional = !field->required }, margin);
    }
    for (size_t i = 0; i < object->pattern_property_count; i++)
        add_entry(prompter, object, object->pattern_properties + i, key, margin);
    /* Beside named fields, others are asked for only if they have a type and a name is left. */
    if (object->property_count + object->pattern_property_count == 0
            ? schema_takes(others, SCHEMA_ANY)
            : schema_names(others, SCHEMA_ANY) &&
                  !(names && names->choices && names->choices->length <= object->property_count))
        add_entry(prompter, object, &(struct schema_pattern_property){ NULL, others }, key, margin);
}

/* Starts one of a value's forms, up to the end of its key. */
static void begin_form(struct prompter *prompter, struct place place, struct margin *margin,
                       size_t *shown)
{
    if ((*shown)++ > 0) {
        prompter->has_unions = true;
        margin->dashed = place.kind == AT_ITEM;
        begin_line(prompter,
                   &(struct margin){ margin->spaces - (margin->dashed ? INDENT : 0), false });
        add(prompter, place.kind == AT_ROOT ? "<or, for the whole reply>" : "<or>");
    }
    if (place.kind == AT_KEY || place.kind == AT_ANY_KEY)
        begin_line(prompter, margin);
    if (place.kind == AT_KEY)
        add_key(prompter, place.key);
    else if (place.kind == AT_ANY_KEY)
        add(prompter, place.slot);
}

/* Goes on to where a scalar would stand. */
static void begin_scalar(struct prompter *prompter, struct place place, struct margin *margin)
{
    if (place.kind == AT_ITEM)
        begin_line(prompter, margin);
    else
        add(prompter, ": ");
}

static void add_shape(struct prompter *prompter, const struct schema *form, enum schema_type type,
                      struct place place, struct margin *margin)
{
    const bool keyed = place.kind == AT_KEY || place.kind == AT_ANY_KEY;
    struct margin inside = { margin->spaces + (place.kind == AT_ITEM ? 0 : INDENT), false };
    if (type == SCHEMA_OBJECT) {
        add(prompter, keyed ? ":" : "");
        add_fields(prompter, form, place.key, keyed ? &inside : margin);
        return;
    }
    if (!keyed)
        begin_line(prompter, margin);
    if (place.kind == AT_ROOT) {
        place.key = span_of(form->key ? form->key : SCHEMA_ROOT_KEY);
        add_key(prompter, place.key);
    }
    add_array(prompter, form, place.key, inside);
}

/* Where the template already shows a value of these shapes around this one, or NULL. */
static const struct place *shown_around(const struct prompter *prompter, struct shapes shapes)
{
    for (size_t i = 0; i < prompter->depth; i++)
        if (prompter->open[i].shapes.first == shapes.first &&
            prompter->open[i].shapes.count == shapes.count)
            return &prompter->open[i].place;
    return NULL;
}

static void add_repeat(struct prompter *prompter, const struct schema *schema, struct place place,
                       struct place around, struct margin *margin)
{
    begin_form(prompter, place, margin, &(size_t){ 0 });
    if (place.kind == AT_ITEM || schema_takes(schema, SCHEMA_ONLY(SCHEMA_OBJECT | SCHEMA_NULL))) {
        begin_scalar(prompter, place, margin);
    } else {
        add(prompter, ":");
        begin_line(prompter, &(struct margin){ margin->spaces + INDENT, false });
    }
    add(prompter, "<the same form as ");
    add_name(prompter, around);
    add(prompter, place.optional || schema_names(schema, SCHEMA_NULL) ? ", or null>" : ">");
}

static void add_value(struct prompter *prompter, const struct schema *schema, struct place place,
                      struct margin *margin)
{
    const unsigned scalars = SCHEMA_ONLY(SCHEMA_CONTAINER);
    const struct shapes shapes = shapes_of(schema);
    const struct place *const around = shown_around(prompter, shapes);
    size_t shown = 0;
    if (shapes.count > 0 && !around && prompter->depth == DEEPEST)
        error_set(prompter->error, TOON_ELIMIT, "a prompt cannot show more than %d levels",
                  DEEPEST);
    if (error_failed(prompter->error))
        return;
    if (around) {
        add_repeat(prompter, schema, place, *around, margin);
        return;
    }
    if (shapes.count == 0 ||
        (place.kind != AT_ROOT && schema_names(schema, scalars & ~(unsigned)SCHEMA_NULL))) {
        begin_form(prompter, place, margin, &shown);
        begin_scalar(prompter, place, margin);
        add_slot(prompter, schema, shapes.count ? scalars : SCHEMA_ANY, place.optional);
    }
    if (shapes.count == 0)
        return;
    add_note(prompter, schema, place);
    prompter->open[prompter->depth].shapes = shapes;
    prompter->open[prompter->depth++].place = place;
    SCHEMA_EACH_FORM (form, schema, SCHEMA_CONTAINER)
        for (enum schema_type type = SCHEMA_OBJECT; type <= SCHEMA_ARRAY; type <<= 1)
            if (has_shape(form, type)) {
                begin_form(prompter, place, margin, &shown);
                add_shape(prompter, form, type, place, margin);
            }
    prompter->depth--;
}

bool schema_write_prompt(const struct schema *schema, struct buffer *prompt,
                         struct toon_error *error)
{
    struct prompter prompter = { prompt, .error = error };
    if (shapes_of(schema).count == 0)
        return error_set(error, TOON_EINPUT, "a prompt needs a schema of an object or an array");
    add(&prompter, "Reply with only this TOON, filled in:\n");
    add_value(&prompter, schema, (struct place){ .kind = AT_ROOT }, &(struct margin){ 0 });
    add(&prompter, "\n\n");
    if (prompter.has_counts)
        add(&prompter, "N is the number of items, which may be 0. ");
    if (prompter.has_unions)
        add(&prompter, "<or> stands between alternatives: write one for each value. ");
    if (prompter.has_any_keys)
        add(&prompter, "Write a <key> for each entry, if any, in double quotes unless it is only "
                       "letters, digits and _. ");
    if (prompter.has_optional)
        add(&prompter, "Write null for a ? value that you lack. ");
    add(&prompter, "If text has a |, \", \\ or line break, or starts with - or #, put it in double "
                   "quotes and write \\\" \\\\ \\n inside.\n");
    add_span(&prompter, (struct span){ prompter.notes.bytes, prompter.notes.length });
    buffer_free(&prompter.notes);
    return !error_failed(error);
}
