/* Objects in loose TOON. */
#include "base/scan.h"
#include "reply/aside.h"

bool read_scalar(struct reader *reader, const struct text_line *line, struct span text,
                 struct node *value)
{
    struct row *const row = &reader->row;
    if (text.text[0] == '"' && span_ends(text, "\",") &&
        past_string(text.text, span_end(text)) == span_end(text) - 1) {
        reader_note(reader, NOTE_REREAD, line, "a comma after a field");
        text.length--;
    }
    if (!row_split(row, text, (struct cell_syntax){ '\n', .quotes = true }, 1) ||
        !reader_cell(reader, 0, value))
        return reader_fail(reader, line, "%s", row->fault);
    if (line->unended && row->cells->form != CELL_QUOTED &&
        (line->enclosure || text.text[0] == '"'))
        return reader_fail(reader, line, "the reply stops inside it");
    reader_note_repairs(reader, line);
    aside_end_line(reader, line, reader_has_comment_after(reader, line), value);
    return true;
}

/* A line is asked about as a candidate's end, as the next one's start, and as a member. */
const struct heading *heading_on(struct reader *reader, const struct text_line *line)
{
    if (reader->heading_line != line)
        reader->heading = heading_of(line->text);
    reader->heading_line = line;
    return &reader->heading;
}

static bool is_opening_of_json(const struct heading *heading)
{
    const struct span key = span_strip(heading->key, "\"");
    return key.length < heading->key.length && is_identifier(key.text, key.length) &&
           heading->value.length > 0 && byte_is_among(span_end(heading->value)[-1], ",[{");
}

/* As in YAML: lines at one indentation under `|` or `>`, or one line under the key alone. */
static bool read_text_block(struct reader *reader, const struct heading *heading, uint32_t margin,
                            struct node *value)
{
    const struct text_line *const first = reader->at;
    struct buffer *const text = &reader->row.value;
    const char *const joint = span_starts(heading->value, "|") ? "\n" : " ";
    text->length = 0;
    for (const struct text_line *line = first;
         line < reader->lines.end && line->indent > margin && !line->is_fence;
         reader->at = ++line) {
        if (line->indent != first->indent || line->after_blank || line->unended ||
            scan_valid_utf8(line->text.text, line->text.length) < line->text.length ||
            (line > first && heading->value.length == 0))
            return reader_fail(reader, line, "text over several lines is not in quotes");
        if (!buffer_append(text, joint, line > first) ||
            !buffer_append(text, line->text.text, line->text.length))
            return error_memory(reader->tree->error);
    }
    *value = tree_string(reader->tree, (struct span){ text->bytes, text->length });
    value->written = WRITTEN_BARE;
    aside_take(reader, first, reader->at);
    if (heading->value.length == 0)
        aside_end_line(reader, first, reader_has_comment_after(reader, first), value);
    reader_note(reader, NOTE_REREAD, first, "a field's text is not on its line");
    return true;
}

static bool has_text_block(const struct reader *reader, const struct heading *heading,
                           uint32_t margin)
{
    const struct text_line *const next = reader->at;
    if (next == reader->lines.end || next->indent <= margin || next->is_fence || next->after_blank)
        return false;
    if (heading->value.length == 0)
        return reader->options->schema && next->kind == HEADING_NONE &&
               is_letter(next->text.text[0]) && !next->unended;
    return heading->value.length <= 2 && byte_is_among(heading->value.text[0], "|>") &&
           (heading->value.length == 1 || heading->value.text[1] == '-');
}

bool read_field_value(struct reader *reader, const struct text_line *line,
                      const struct heading *heading, struct nesting nesting, struct node *value)
{
    if (heading->kind >= HEADING_ARRAY)
        return read_array(reader, line, heading, nesting, value);
    reader_holds(reader, span_is(heading->value, "[]") ? HOLDS_ARRAY : HOLDS_FIELDS);
    if (is_opening_of_json(heading))
        return reader_fail(reader, line, "this is part of a JSON object");
    if (span_is(heading->value, "[]")) {
        *value = node_of(TOON_ARRAY);
        return true;
    }
    if (has_text_block(reader, heading, nesting.margin))
        return read_text_block(reader, heading, nesting.margin, value);
    if (heading->value.length > 0)
        return read_scalar(reader, line, heading->value, value);
    if (list_follows(reader, nesting))
        return read_list(reader, line, heading, nesting, value);
    *value = node_of(TOON_OBJECT);
    if (!read_fields(reader, nesting.margin, value))
        return false;
    value->written = value->length == 0 ? WRITTEN_BARE : WRITTEN_TYPED;
    if (value->length == 0)
        aside_end_line(reader, line, reader_has_comment_after(reader, line), value);
    if (value->length == 0 && reader->at == reader->lines.end && line->enclosure)
        return reader_fail(reader, line, "the reply stops inside it");
    return reader_close_object(reader, line, value);
}

bool read_member(struct reader *reader, const struct text_line *line, const struct heading *heading,
                 struct nesting nesting, struct node *object)
{
    struct name *const name = reader_key(reader, line, heading->key);
    struct node value = node_of(TOON_NULL);
    if (!name)
        return false;
    if (reader->depth >= TOON_MAX_DEPTH)
        return reader_fail_depth(reader, line);
    reader->depth++;
    const bool read = read_field_value(reader, line, heading, nesting, &value);
    reader->depth--;
    return tree_append(reader->tree, object, node_named(name, value)) && read;
}

bool is_inside(const struct text_line *line, uint32_t margin)
{
    return line && line->indent > margin &&
           (!line->after_blank || line->kind != HEADING_NONE || line_is_item(line));
}

bool read_fields(struct reader *reader, uint32_t margin, struct node *object)
{
    const struct text_line *const first = reader_peek(reader);
    for (const struct text_line *line = first;
         is_inside(line, margin) && !(line_is_item(line) && line->indent == margin + 1);
         line = reader_peek(reader)) {
        const struct heading heading = *heading_on(reader, line);
        reader->at = line + 1;
        if (line->indent != first->indent)
            return reader_fail(reader, line, "this line is not indented as the fields before it");
        if (heading.kind == HEADING_NONE || heading.dashed || heading_is_address(&heading) ||
            (heading.loose && heading.kind == HEADING_FIELD && !heading.glued &&
             line->text.text[0] == '*'))
            return reader_fail(reader, line, "this line is not a field");
        if (!read_member(reader, line, &heading, (struct nesting){ line->indent, line->indent },
                         object))
            return false;
    }
    return true;
}
