#include "reply/rewrite.h"

#include "base/escape.h"
#include "base/number.h"

struct rewriter {
    const struct reply *reply;
    const struct block *block;
    struct output output;
    uint32_t number; /* of the line being written */
    struct row row;
};

struct reply_table table_under(const struct reply_line *head, const struct heading *heading,
                               const struct reply_line *limit, struct row *row)
{
    struct reply_table table = { .heading = *heading,
                                 .head = head,
                                 .first = head + 1,
                                 .width = heading->width,
                                 .delimiter = heading->delimiter };
    table_survey(&table, limit, row);
    return table;
}

static void write_span(struct rewriter *rewriter, struct span text)
{
    output_bytes(&rewriter->output, text.text, text.length);
}

/* Comments stand for the lines left out, so that the decoder's errors name the reply's lines. */
static void begin_line(struct rewriter *rewriter, const struct reply_line *line, size_t indent)
{
    for (; rewriter->number < line->number; rewriter->number++)
        write_span(rewriter, span_of("#\n"));
    rewriter->number++;
    output_repeat(&rewriter->output, ' ', indent);
}

static size_t indent_of(const struct rewriter *rewriter, const struct reply_line *line)
{
    const uint32_t margin = rewriter->block->first->indent;
    return line->indent > margin ? line->indent - margin : 0;
}

static void write_heading(struct rewriter *rewriter, const struct reply_line *line,
                          const struct heading *heading, size_t count)
{
    struct output *const output = &rewriter->output;
    begin_line(rewriter, line, indent_of(rewriter, line));
    output_bytes(output, "- ", heading->dashed ? 2 : 0);
    write_span(rewriter, heading->key);
    output_byte(output, '[');
    output_count(output, count);
    output_bytes(output, ":", heading->keyed);
    output_bytes(output, &heading->delimiter, heading->delimiter != ',');
    write_span(rewriter, span_of(heading->kind == HEADING_TABLE ? "]{" : "]"));
    write_span(rewriter, heading->fields);
    write_span(rewriter, span_of(heading->kind == HEADING_TABLE ? "}:" : ":"));
    output_bytes(output, " ", heading->value.length > 0);
    write_span(rewriter, heading->value);
    output_byte(output, '\n');
}

static bool repeats_names(const struct reply_table *table, const struct row_cursor *cursor)
{
    const struct span text = cursor->line->text, names = table->heading.fields;
    return cursor->rows == 1 && table->row_lines != table->heading.count &&
           text.length == names.length && memcmp(text.text, names.text, names.length) == 0;
}

static bool is_usable(const struct reply_table *table, const struct row_cursor *cursor,
                      struct row *row)
{
    struct span value;
    if (error_failed(&row->fault))
        return false;
    if (repeats_names(table, cursor))
        return row_fail(row, "it repeats the column names");
    if (table_row_seems_cut(table, cursor, row))
        return row_fail(row, "the reply stops inside it");
    for (size_t i = 0; i < row->count; i++)
        if (!row_value(row, i, &value))
            return false;
    return true;
}

static void write_cells(struct rewriter *rewriter, char delimiter)
{
    struct row *const row = &rewriter->row;
    struct span value;
    for (size_t i = 0; i < row->count && row_value(row, i, &value); i++) {
        output_bytes(&rewriter->output, &delimiter, i > 0);
        if (row->cells[i].form == CELL_BARE &&
            (number_is_valid(value.text, value.length) ||
             literal_type(value.text, value.length) != TOON_STRING))
            write_span(rewriter, value);
        else
            escape_write(&rewriter->output,
                         token_of(TOON_STRING, value.text, value.length, SPELLING_RAW),
                         DIALECT_TOON);
    }
    output_byte(&rewriter->output, '\n');
}

/* The rows are read twice, since their count comes before them. */
static void write_table(struct rewriter *rewriter, const struct reply_table *table)
{
    const struct reply *const reply = rewriter->reply;
    struct row *const row = &rewriter->row;
    struct row_cursor cursor = { .next = table->first };
    size_t usable = 0;
    while (table_next_row(reply, table, &cursor, row))
        usable += is_usable(table, &cursor, row);
    table_note_layout(reply, table, &cursor);
    write_heading(rewriter, table->head, &table->heading, usable);

    const size_t levels = table->heading.dashed ? 2 : 1;
    cursor = (struct row_cursor){ .next = table->first, .joined = cursor.joined };
    while (table_next_row(reply, table, &cursor, row)) {
        if (!is_usable(table, &cursor, row)) {
            reply_drop(reply, cursor.line, row->fault.reason);
            continue;
        }
        row_note_repairs(row, reply, cursor.line);
        begin_line(rewriter, cursor.line,
                   indent_of(rewriter, table->head) + levels * rewriter->block->indent);
        write_cells(rewriter, table->heading.delimiter);
    }
    buffer_free(&cursor.joined);
    if (usable == 0 && (cursor.rows > 0 || table->heading.count > 0))
        reply_refuse(reply, table->head, "the table has no usable row");
}

/* An inline array, a list or a keyed table. If the reply stops short inside it, the count stays
 * wrong, for the decoder to refuse. */
static void write_array(struct rewriter *rewriter, const struct reply_line *head,
                        const struct heading *heading)
{
    const struct reply_line *line = head + 1;
    size_t count = 0;
    if (heading->value.length > 0) {
        const struct cell_syntax syntax = { heading->delimiter, .quotes = true };
        row_split(&rewriter->row, heading->value, syntax, SIZE_MAX);
        count = rewriter->row.count;
    } else {
        const size_t inside =
            indent_of(rewriter, head) + (heading->dashed ? 2U : 1U) * rewriter->block->indent;
        /* Comments are passed in one step, or every array around them would read them all. */
        for (; line < rewriter->block->end &&
               (line->comments > 0 || indent_of(rewriter, line) >= inside);
             line += line->comments > 0 ? line->comments : 1)
            count += line->comments == 0 && indent_of(rewriter, line) == inside &&
                     (heading->keyed || line_is_item(line));
    }
    if (count < heading->count && (line[-1].unended || count == 0))
        count = heading->count;
    heading_note(rewriter->reply, head, heading, count);
    write_heading(rewriter, head, heading, count);
}

/* As in YAML, with no brackets. */
static bool opens_list(const struct block *block, const struct reply_line *line,
                       const struct heading *heading)
{
    return heading->kind == HEADING_FIELD && heading->value.length == 0 && line + 1 < block->end &&
           line_is_item(line + 1) && line[1].indent > line->indent + (heading->dashed ? 2U : 0U);
}

static uint8_t find_indent(const struct rewriter *rewriter)
{
    size_t all = 0;
    for (const struct reply_line *line = rewriter->block->first; line < rewriter->block->end;
         line++)
        all |= line->text.text[0] == '#' ? 0 : indent_of(rewriter, line);
    return all % 4 == 0 ? 4 : 2;
}

bool block_rewrite(const struct reply *reply, struct block *block, struct buffer *toon)
{
    struct rewriter rewriter = { reply, block, .number = block->first_number,
                                 .row.error = reply->error };
    if (block->indent == 0)
        block->indent = find_indent(&rewriter);
    output_open(&rewriter.output, buffer_sink(toon), reply->error);
    for (const struct reply_line *line = block->first;
         line < block->end && !error_failed(reply->error);) {
        const struct heading heading = heading_of(line);
        if (heading.kind == HEADING_TABLE && !heading.keyed) {
            const struct reply_table table = table_under(line, &heading, block->end, &rewriter.row);
            write_table(&rewriter, &table);
            line = table.end;
        } else if (heading.kind >= HEADING_ARRAY || opens_list(block, line, &heading)) {
            write_array(&rewriter, line++, &heading);
        } else {
            begin_line(&rewriter, line, indent_of(&rewriter, line));
            write_span(&rewriter, line++->text);
            output_byte(&rewriter.output, '\n');
        }
    }
    row_free(&rewriter.row);
    return output_close(&rewriter.output);
}
