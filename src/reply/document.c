/* Where a document in loose TOON ends, and the model's remarks begin. */
#include "base/scan.h"
#include "find/prose.h"
#include "find/reasoning.h"
#include "reply/aside.h"

static const struct schema_property *property_named(const struct reader *reader, struct span key)
{
    const struct schema *const root = schema_only_form(reader->options->schema, SCHEMA_OBJECT);
    return root ? schema_property_like(root, key) : NULL;
}

/* A field that more TOON follows at once is no afterword. */
static bool leads_on(const struct reader *reader, const struct text_line *line)
{
    const struct text_line *const next = line + 1;
    return next < reader->lines.end && !next->after_blank && next->indent == line->indent &&
           next->kind != HEADING_NONE && is_small_letter(next->text.text[0]) &&
           !span_search(next->text, span_of("://"));
}

/* For a line outside any fence, and with a key that the schema does not name. */
static bool is_remark(const struct reader *reader, const struct text_line *line,
                      const struct heading *heading)
{
    const struct candidate *const found = &reader->found;
    const struct span value = heading->value;
    const struct text_line *const next = line + 1 < reader->lines.end ? line + 1 : NULL;
    if (key_is_sentence(heading->key))
        return true;
    if (heading->kind != HEADING_FIELD || !is_capital(heading->key.text[0]))
        return false;
    if (value.length == 0)
        return !next || next->indent <= line->indent || next->after_blank || next->is_fence ||
               line_is_item(next) || next->kind == HEADING_NONE;
    if (!reader->capital_keys && (byte_is_among(value.text[0], "[{") || span_ends(value, "]:")) &&
        (reader->options->schema || key_is_aside(heading->key)) && !reader_takes_any_key(reader))
        return true;
    if (reader->capital_keys || value.text[0] == '"' || !span_find(value, ' '))
        return false;
    if (key_is_aside(heading->key) || span_ends(value, ":"))
        return found->content < HOLDS_ARRAY || !leads_on(reader, line);
    /* Otherwise it takes a sentence that a blank line sets apart. */
    const bool apart = found->content >= HOLDS_ARRAY
                           ? line->after_blank && !leads_on(reader, line)
                           : found->value.length == 0 &&
                                 (!next || next->after_blank || next->kind == HEADING_NONE);
    return apart && text_is_prose(value);
}

static bool is_root_member(const struct reader *reader, const struct text_line *line,
                           const struct heading *heading)
{
    if (heading->kind == HEADING_NONE || heading->key.length == 0)
        return false;
    if (heading->kind == HEADING_TABLE || property_named(reader, heading->key))
        return true;
    if (heading->dashed || heading_is_address(heading) || span_starts(heading->key, "//") ||
        (heading->loose && (heading->kind == HEADING_FIELD || heading->value.length > 0)))
        return false;
    return line->enclosure || !is_remark(reader, line, heading);
}

/* A document that is written again starts with the key that it started with. */
static bool starts_again(const struct reader *reader, const struct text_line *line,
                         const struct heading *heading, struct span first_key)
{
    return reader->found.value.length > 0 && span_equal(heading->key, first_key) &&
           (line->after_blank || (heading->kind >= HEADING_ARRAY && heading->value.length == 0));
}

/* Whether the line is written as `field` is, with a key that could be a schema's. */
static bool is_like_field(const struct heading *heading, const struct heading *field)
{
    return heading->kind != HEADING_NONE && !heading->dashed && !heading_is_address(heading) &&
           is_identifier(heading->key.text, heading->key.length) &&
           (!is_capital(heading->key.text[0]) || is_capital(field->key.text[0]));
}

/* Whether the line may only lead to the next field, as a title or `And the answer:` does. */
static bool may_introduce(const struct text_line *line)
{
    return span_ends(span_strip(line->text, "*"), ":") || line_is_comment(line) ||
           line_is_rule(line) || span_starts(line->text, "//") ||
           (span_starts(line->text, "**") && span_ends(line->text, "**"));
}

/* Lines of prose between a field's own prose and a later field of the schema can only be the rest
 * of it. Returns that field's line, or NULL. */
static const struct text_line *
end_of_text(const struct reader *reader, const struct text_line *first, const struct heading *field)
{
    const struct schema_property *const property = property_named(reader, field->key);
    bool in_code = false;
    if (!property || field->kind != HEADING_FIELD || first + 1 == reader->lines.end ||
        first->column != first->indent + 1 || !schema_names(property->schema, SCHEMA_STRING) ||
        schema_takes(property->schema, SCHEMA_CONTAINER) ||
        (field->value.length == 0 ? first[1].indent > first->indent
                                  : field->value.text[0] == '"' || !text_is_prose(field->value)))
        return NULL;
    for (const struct text_line *line = first + 1; line < reader->lines.end; line++) {
        if (line->is_fence && (first->enclosure || !line_is_code_fence(line)))
            return NULL;
        in_code ^= line->is_fence;
        if (line->kind == HEADING_NONE)
            continue;
        const struct heading heading = heading_of(line->text);
        const struct schema_property *const later = property_named(reader, heading.key);
        if (later)
            return later > property && !in_code && line->indent == first->indent &&
                           line > first + 1 && !may_introduce(line - 1)
                       ? line
                       : NULL;
        if (!in_code && is_like_field(&heading, field))
            return NULL;
    }
    return NULL;
}

static bool join_text(struct reader *reader, const struct text_line *line,
                      const struct heading *field)
{
    const struct text_line *const end = end_of_text(reader, line, field);
    if (!end)
        return false;
    const struct span gap = span_between(field->value.text, end->text.text), text = span_trim(gap);
    if (text.text[0] == '"' || span_find(gap, ERASED) ||
        scan_valid_utf8(text.text, text.length) < text.length)
        return false;
    struct name *const name = reader_key(reader, line, field->key);
    if (!name)
        return false;
    reader_holds(reader, HOLDS_FIELDS);
    reader_note(reader, NOTE_REREAD, line, "text over several lines is not in quotes");
    aside_take(reader, line, end);
    reader->at = end;
    return tree_append(reader->tree, &reader->found.value,
                       node_named(name, tree_string(reader->tree, text)));
}

/* The last field is all that a cut spoils. */
static void survive_cut(struct reader *reader)
{
    struct candidate *const found = &reader->found;
    const struct text_line *const last = reader->lines.end - 1;
    if (found->fault_line == last && last->enclosure && found->value.length > 1) {
        found->value.length--;
        reader_drop(reader, last, "a field", "the reply stops inside it");
        found->fault_line = NULL;
    }
}

static void read_document(struct reader *reader, const struct text_line *first)
{
    struct candidate *const found = &reader->found;
    const struct text_line *line = first;
    struct span first_key = { 0 };
    found->value = node_of(TOON_OBJECT);
    for (; line && line->indent == first->indent; line = reader_peek(reader)) {
        const struct heading heading = *heading_on(reader, line);
        if (!is_root_member(reader, line, &heading) ||
            starts_again(reader, line, &heading, first_key))
            break;
        first_key = line == first ? heading.key : first_key;
        found->key =
            !found->key.text && (heading.kind >= HEADING_ARRAY || span_is(heading.value, "[]"))
                ? heading.key
                : found->key;
        if (heading.kind == HEADING_FIELD && (heading.loose || heading.dashed))
            reader_note(reader, NOTE_MENDED, line, "Markdown around a field");
        reader->at = line + 1;
        const uint32_t count = found->value.length;
        if (!join_text(reader, line, &heading) &&
            read_member(reader, line, &heading, (struct nesting){ line->indent, 0 },
                        &found->value) &&
            is_inside(reader_peek(reader), line->indent) && heading.kind != HEADING_TABLE)
            reader_fail(reader, reader_peek(reader), "this line is not a field");
        if (found->fault_line)
            reader_skip(reader, line->indent);
        if (found->value.length > count)
            survive_cut(reader);
    }
    reader_close_object(reader, first, &found->value);
}

/* An array with no key, or any array when the schema asks for one. */
static bool read_lone_array(struct reader *reader, const struct text_line *line,
                            const struct heading *heading)
{
    struct candidate *const found = &reader->found;
    const struct nesting nesting = { line->indent, 0 };
    struct heading header = *heading;
    header.loose |= span_find(heading->key, ' ') != NULL;
    reader->at = line + 1;
    if (heading->kind == HEADING_FIELD && !span_is(heading->value, "[]") &&
        (heading->value.length > 0 || !list_follows(reader, nesting)))
        return false;
    found->key = heading->key;
    found->in_prose =
        key_is_sentence(heading->key) || (heading->loose && heading->value.length > 0);
    if (!read_field_value(reader, line, &header, nesting, &found->value))
        reader_skip(reader, line->indent);
    return true;
}

bool find_toon(struct reader *reader)
{
    const struct text_line *const line = reader->at;
    reader->found.report.format = FORMAT_TOON;
    if (span_is(line->text, "[]")) {
        reader->found.value = node_of(TOON_ARRAY);
        reader->at++;
        reader_holds(reader, HOLDS_ARRAY);
        return true;
    }
    if (line->kind == HEADING_NONE)
        return false;
    const struct heading heading = *heading_on(reader, line);
    if (heading.dashed && heading.kind == HEADING_FIELD && !heading.loose &&
        !schema_takes(reader->options->schema, SCHEMA_OBJECT)) {
        reader->found.headless = true;
        reader_holds(reader, HOLDS_FIELDS);
        read_list(reader, line, &(struct heading){ 0 }, (struct nesting){ line->indent, 0 },
                  &reader->found.value);
        return reader->at > line;
    }
    if (heading.key.length == 0 || !schema_takes(reader->options->schema, SCHEMA_OBJECT))
        return (!heading.dashed || heading.kind == HEADING_TABLE) &&
               read_lone_array(reader, line, &heading);
    read_document(reader, line);
    return reader->at > line;
}
