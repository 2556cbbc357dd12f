/* Where a document in loose TOON ends, and the model's remarks begin. */
#include "find/prose.h"
#include "reply/reader.h"

static bool is_asked_for(const struct reader *reader, struct span key)
{
    const struct schema *const root = schema_only_form(reader->options->schema, SCHEMA_OBJECT);
    return root && schema_property_like(root, key);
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
    if (reader->capital_keys || value.text[0] == '"' || !span_find(value, ' '))
        return false;
    if (key_is_aside(heading->key) || span_ends(value, ":"))
        return found->content < HOLDS_ARRAY || !leads_on(reader, line);
    /* Otherwise it takes a sentence that a blank line sets apart. */
    const bool apart = found->content >= HOLDS_ARRAY
                           ? line->after_blank && !leads_on(reader, line)
                           : found->value.length == 0 &&
                                 (!next || next->after_blank || next->kind == HEADING_NONE);
    return apart && (text_ends_sentence(value) || span_count(value, ' ') >= 2);
}

static bool is_root_member(const struct reader *reader, const struct text_line *line,
                           const struct heading *heading)
{
    if (heading->kind == HEADING_NONE || heading->key.length == 0)
        return false;
    if (heading->kind == HEADING_TABLE || is_asked_for(reader, heading->key))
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

/* The line after the last field may hold its text, or the rest of it. */
static bool may_continue_text(const struct reader *reader, const struct text_line *line)
{
    const struct node *const object = &reader->found.value;
    const struct node *const last = object->length > 0 ? object->items + object->length - 1 : NULL;
    if (!line || !last || last->rule != WRITTEN_BARE ||
        (line->kind != HEADING_NONE && !line_is_item(line)))
        return false;
    const struct span text = last->type == TOON_STRING ? node_text(last) : span_of("");
    const bool unfinished = text.length == 0 ||
                            (text.length <= 2 && byte_is_among(text.text[0], "|>")) ||
                            span_ends(text, ":");
    if (reader->options->schema &&
        (unfinished || (!line->after_blank && span_count(text, ' ') >= 2)))
        return true;
    return text.length > 0 && !line->after_blank &&
           (is_small_letter(line->text.text[0]) ||
            (line->enclosure && is_letter(line->text.text[0])));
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
        if (read_member(reader, line, &heading, (struct nesting){ line->indent, 0 },
                        &found->value) &&
            is_inside(reader_peek(reader), line->indent) && heading.kind != HEADING_TABLE)
            reader_fail(reader, reader_peek(reader), "this line is not a field");
        if (found->fault_line)
            reader_skip(reader, line->indent);
        if (found->value.length > count)
            survive_cut(reader);
    }
    if (may_continue_text(reader, line))
        reader_fail(reader, line, "this line may be the rest of the field above");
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
