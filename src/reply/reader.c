#include "reply/reader.h"

#include "base/escape.h"

static struct reply_note *add_note(struct reader *reader, enum note_kind kind,
                                   const struct text_line *line, const struct text_line *after)
{
    struct reply_note *const note =
        report_add(&reader->found.report, kind, after->number, reader->tree->error);
    if (note) {
        note->line = line->number;
        note->column = line->column;
    }
    return note;
}

void reader_note(struct reader *reader, enum note_kind kind, const struct text_line *line,
                 const char *format, ...)
{
    struct reply_note *const note = add_note(reader, kind, line, line);
    va_list arguments;
    va_start(arguments, format);
    if (note)
        vsnprintf(note->message, sizeof note->message, format, arguments);
    va_end(arguments);
}

bool reader_drop(struct reader *reader, const struct text_line *line, const char *lost,
                 const char *reason)
{
    struct reply_note *const note = add_note(reader, NOTE_DROPPED, line, line);
    reader->found.report.dropped++;
    reader->found.ends_in_drop = true;
    if (note) {
        snprintf(note->lost, sizeof note->lost, "%s", lost);
        snprintf(note->message, sizeof note->message, "%s", reason);
    }
    return note;
}

void reader_note_heading(struct reader *reader, const struct text_line *line,
                         const struct heading *heading, size_t found)
{
    if (heading->loose || heading->old_syntax)
        reader_note(reader, NOTE_MENDED, line, "the header is not written as key[N]{fields}:");
    if (heading->counted && heading->count == found)
        return;
    struct reply_note *const note =
        add_note(reader, found < heading->count ? NOTE_SHORT : NOTE_MENDED, line, reader->at - 1);
    if (note && heading->counted)
        snprintf(note->message, sizeof note->message, "the header's count is %u, but there are %zu",
                 heading->count, found);
    else if (note)
        snprintf(note->message, sizeof note->message, "the header has no count, and there are %zu",
                 found);
    reader->stops_short |=
        found < heading->count && heading->value.length == 0 && reader->at == reader->lines.end;
}

void reader_note_repairs(struct reader *reader, const struct text_line *line)
{
    static const char *const notes[] = {
        "a row goes on over several lines",
        "a bullet or number before a row",
        "a delimiter at the edge of a row",
        "a first cell with a colon, or a leading # or -, is not quoted",
        "quotes or backslashes in a cell are not escaped",
        "a delimiter inside a cell",
        "Markdown emphasis around a cell",
        "brackets or quotes in a list",
    };
    for (unsigned i = 0; reader->row.repairs >> i; i++)
        if (reader->row.repairs >> i & 1)
            reader_note(reader, 1U << i == REPAIR_QUOTES ? NOTE_REREAD : NOTE_MENDED, line, "%s",
                        notes[i]);
}

bool reader_fail(struct reader *reader, const struct text_line *line, const char *format, ...)
{
    struct candidate *const found = &reader->found;
    va_list arguments;
    va_start(arguments, format);
    if (!found->fault_line) {
        found->fault_line = line;
        vsnprintf(found->fault, sizeof found->fault, format, arguments);
    }
    va_end(arguments);
    return false;
}

bool reader_fail_depth(struct reader *reader, const struct text_line *line)
{
    struct toon_error error = { .status = TOON_OK };
    error_depth(&error);
    return reader_fail(reader, line, "%s", error.reason);
}

void reader_drop_faulty(struct reader *reader, const struct text_line *line, const char *lost)
{
    reader_drop(reader, line, lost, reader->found.fault);
    reader->found.fault_line = NULL;
}

bool reader_takes_any_key(const struct reader *reader)
{
    const struct schema *const schema = reader->options->schema;
    const struct schema *const root = schema ? schema_only_form(schema, SCHEMA_OBJECT) : NULL;
    return root && schema_is_dictionary(root);
}

const struct text_line *reader_peek(struct reader *reader)
{
    const struct text_line *line = reader->at;
    if (line < reader->lines.end && line_is_comment(line)) {
        /* Every level around a run of comments asks for what follows it. */
        if (reader->past_comments <= line)
            for (reader->past_comments = line; reader->past_comments < reader->lines.end &&
                                               line_is_comment(reader->past_comments);)
                reader->past_comments++;
        line = reader->past_comments;
    }
    return line < reader->lines.end && !line->is_fence && !tree_failed(reader->tree) ? line : NULL;
}

void reader_skip(struct reader *reader, uint32_t margin)
{
    for (const struct text_line *line; (line = reader_peek(reader)) && line->indent > margin;)
        reader->at = line + 1;
}

bool reader_cell(struct reader *reader, size_t cell, struct node *value)
{
    struct span text;
    if (!row_value(&reader->row, cell, &text))
        return false;
    *value = tree_string(reader->tree, text);
    value->written = reader->row.cells[cell].form == CELL_BARE ? WRITTEN_BARE : WRITTEN_TYPED;
    return true;
}

struct name *reader_key(struct reader *reader, const struct text_line *line, struct span text)
{
    const bool quoted = span_starts(text, "\"");
    struct buffer *const key = &reader->row.value;
    struct escape_stop stop = { 0 };
    if (quoted && !escape_decode(text.text + 1, span_end(text) - 1, DIALECT_TOON, key, &stop))
        error_memory(reader->tree->error);
    if (text.length == 0 || scan_valid_utf8(text.text, text.length) < text.length ||
        (quoted && (stop.fault || stop.at != span_end(text) - 1))) {
        reader_fail(reader, line, "a key is missing, badly quoted or not UTF-8");
        return NULL;
    }
    text = quoted ? (struct span){ key->bytes, key->length } : text;
    struct name *const name = tree_name(reader->tree, text);
    if (!quoted || !reader->options->decoding.expand_paths || !span_find(text, '.'))
        return name;
    struct name *const unfolded = tree_allocate(reader->tree, 1, sizeof *unfolded);
    if (unfolded) {
        unfolded->key = name->key;
        unfolded->key.quoted = true;
    }
    return unfolded;
}

bool reader_close_object(struct reader *reader, const struct text_line *line, struct node *object)
{
    const struct name *const repeated = node_merge_members(object);
    if (repeated && reader->options->decoding.lenient)
        reader_drop(reader, line, "a field", "a later one has its key");
    else if (repeated)
        return reader_fail(reader, line, "duplicate key '%.*s'", SPAN_QUOTED(name_text(repeated)));
    return true;
}
