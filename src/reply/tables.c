/* A table's header and rows as values. */
#include "base/names.h"
#include "reply/aside.h"
#include "reply/rows.h"

#define DELIMITERS ",|\t"

/* Reads names up to the brace that closes their group. A leaf is null. */
static bool read_columns(struct reader *reader, const struct text_line *line, struct span *rest,
                         size_t depth, struct node *group)
{
    *group = node_of(TOON_OBJECT);
    if (depth >= TOON_MAX_DEPTH)
        return reader_fail_depth(reader, line);
    for (;;) {
        const char *const end = span_end(*rest);
        const char *at = rest->text;
        while (at && at < end && !byte_is_among(*at, "{}" DELIMITERS))
            at = *at == '"' ? past_string(at, end) : at + 1;
        struct name *const name =
            reader_key(reader, line, span_strip(span_between(rest->text, at ? at : end), " "));
        struct node column = node_of(TOON_NULL);
        *rest = span_between(at ? at : end, end);
        if (!name ||
            (span_take(rest, "{") && !read_columns(reader, line, rest, depth + 1, &column)) ||
            !tree_append(reader->tree, group, node_named(name, column)))
            return false;
        *rest = column.type == TOON_OBJECT ? span_strip(*rest, " ") : *rest;
        if (rest->length == 0 || span_take(rest, "}"))
            break;
        if (!byte_is_among(rest->text[0], DELIMITERS))
            return reader_fail(reader, line, "the header's groups are not closed in order");
        *rest = span_inside(*rest, 1, 0);
    }
    const struct name *const repeated = node_merge_members(group);
    return !repeated || reader_fail(reader, line, "the table has two columns named '%.*s'",
                                    SPAN_QUOTED(name_text(repeated)));
}

struct span column_name(struct span cell)
{
    size_t length = 0;
    while (length < cell.length && !byte_is_among(cell.text[length], "[("))
        length++;
    return span_strip((struct span){ cell.text, length }, "*`\"{}: \t");
}

struct span without_emphasis(struct row *row, struct span text, bool code_too)
{
    const struct span inner = span_strip(text, "*");
    const bool bold =
        inner.text == text.text + 2 && text.length == inner.length + 4 && !span_find(inner, '*');
    text = bold ? inner : text;
    const bool code = code_too && span_is_between(text, '`', '`');
    row->repairs |= bold || code ? REPAIR_EMPHASIS : 0;
    return span_inside(text, code, code);
}

/* A column with no name is left out. */
static bool fill_row(struct reader *reader, const struct node *columns, const struct node **cells,
                     struct node *row)
{
    if (reader->allowance < columns->length)
        return error_set(reader->tree->error, TOON_ELIMIT,
                         "the header's groups make the table too large");
    reader->allowance -= columns->length;
    if (!tree_container(reader->tree, TOON_OBJECT, columns->length, row))
        return false;
    NODE_EACH (column, columns) {
        struct node value;
        if (column->type != TOON_OBJECT)
            value = *(*cells)++;
        else if (!fill_row(reader, column, cells, &value))
            return false;
        if (column->name)
            node_add(row, node_named(column->name, value));
    }
    return true;
}

static void read_cells(struct reader *reader, const struct reply_table *table,
                       struct row_cursor *cursor, struct node *cells)
{
    struct row *const row = &reader->row;
    if (!row_failed(row) && table_row_seems_cut(table, cursor, row))
        row_fail(row, "the reply stops inside it");
    for (size_t i = 0; i < table->width && !row_failed(row); i++) {
        if (table->form == TABLE_MARKDOWN)
            row->cells[i].raw = without_emphasis(row, span_trim(row->cells[i].raw), true);
        reader_cell(reader, i, cells + i);
    }
}

bool finish_array(struct reader *reader, const struct text_line *line,
                  const struct heading *heading, size_t found, struct node sample,
                  struct node *array)
{
    if (heading)
        reader_note_heading(reader, line, heading, found);
    if (array->length > 0 || (found == 0 && (!heading || heading->count == 0)))
        return true;
    if (array->type == TOON_ARRAY && sample.type == TOON_OBJECT)
        tree_append(reader->tree, array, node_named(NULL, sample));
    return reader_fail(reader, line, "the table has no usable row");
}

static bool add_row(struct reader *reader, const struct reply_table *table,
                    const struct row_cursor *cursor, const struct node *cells, struct node *rows)
{
    struct node value = node_of(TOON_NULL);
    if (!fill_row(reader, &table->columns, &cells, &value))
        return false;
    reader_note_repairs(reader, cursor->line);
    value.origin = cursor->line;
    if (table->heading.keyed &&
        !(value.name = reader_key(reader, cursor->line, heading_of(cursor->line->text).key)))
        return false;
    return tree_append(reader->tree, rows, value);
}

/* A line that is one cell, and that the count does not call for, may be the rest of the row above.
 */
static void drop_row(struct reader *reader, const struct reply_table *table,
                     const struct row_cursor *cursor, struct node *rows)
{
    struct row *const row = &reader->row;
    if (row->count == 1 && !reader->found.ends_in_drop &&
        table->row_lines != table->heading.count && !cursor->line->unended)
        aside_follows(reader, cursor->line, rows);
    row->quiet = !reader_drop(reader, cursor->line, "a row", row->fault);
    reader->stops_short |= cursor->next[-1].unended;
}

static bool read_rows(struct reader *reader, struct reply_table *table, struct node *rows)
{
    struct row *const row = &reader->row;
    struct candidate *const found = &reader->found;
    table_survey(table, row);
    struct node *const cells = tree_allocate(reader->tree, table->width, sizeof *cells);
    struct row_cursor cursor = { .next = table->first };
    bool read = cells;
    *rows = node_of(table->heading.keyed ? TOON_OBJECT : TOON_ARRAY);
    reader->arrays++;
    while (read && table_next_row(table, &cursor, row)) {
        (table->read_cells ? table->read_cells : read_cells)(reader, table, &cursor, cells);
        aside_take(reader, cursor.line, cursor.next);
        if (row_failed(row)) {
            drop_row(reader, table, &cursor, rows);
            continue;
        }
        if (!table->edged)
            aside_end_line(reader, cursor.next - 1,
                           cursor.next < table->end && is_table_comment(table, cursor.next),
                           cells + table->width - 1);
        read = add_row(reader, table, &cursor, cells, rows);
    }
    reader->arrays--;
    row->quiet = false;
    buffer_free(&cursor.joined);
    reader->at = table->end;
    found->columns = table->columns;
    found->bulleted |= table->bulleted;
    found->shape = (struct row_shape){ table->width, table->delimiter, table->spacing,
                                       .open_ended = table->form == TABLE_TOON && cursor.rows > 0 &&
                                                     !is_under_head(table, table->first) &&
                                                     (!table->heading.counted ||
                                                      cursor.rows < table->heading.count) };
    if (table->row_lines > 0 || table->heading.counted || table->form != TABLE_TOON)
        reader_holds(reader, HOLDS_TABLE);
    if (table->form == TABLE_TOON)
        table_note_layout(reader, table, &cursor);
    return read && (rows->type != TOON_OBJECT || reader_close_object(reader, table->head, rows)) &&
           finish_array(reader, table->head, table->form == TABLE_TOON ? &table->heading : NULL,
                        cursor.rows, table->columns, rows);
}

/* Whether the line only repeats the header's names, between any delimiters. */
static bool repeats_names(const struct reply_table *table, struct span text)
{
    NODE_EACH (column, &table->columns) {
        text = span_strip(text, DELIMITERS " ");
        size_t length = 0;
        while (length < text.length && !byte_is_among(text.text[length], DELIMITERS))
            length++;
        if (!is_same_word((struct span){ text.text, length }, name_text(column->name)))
            return false;
        text = span_inside(text, length, 0);
    }
    return text.length == 0;
}

/* Models repeat the names under a header, and then often go on in Markdown. */
static void skip_names(struct reader *reader, struct reply_table *table)
{
    const struct text_line *line = table->first;
    size_t indented = 0;
    if (line == table->limit)
        return;
    while (
        line + indented < table->limit && indented <= table->heading.count &&
        line[indented].indent == line->indent && !line[indented].is_fence &&
        (line->indent > table->nesting.margin || span_find(line[indented].text, table->delimiter)))
        indented++;
    if (table->heading.counted && indented == table->heading.count && is_under_head(table, line) &&
        !repeats_names(table, line->text))
        return;
    const bool ruled =
        line + 1 < table->limit && line_is_rule(line + 1) && span_find(line[1].text, '|');
    if ((ruled || !table->heading.counted || indented != table->heading.count) &&
        repeats_names(table, line->text))
        line++;
    if (line < table->limit && line_is_rule(line) && span_find(line->text, '|') && table->width > 1)
        line++;
    if (line > table->first)
        reader_note(reader, NOTE_MENDED, table->first, "the column names are repeated");
    if (line < table->limit && table->width > 1 && line->text.text[0] == '|' &&
        span_ends(line->text, "|") &&
        (line > table->first || span_count(line->text, '|') > table->width)) {
        table->edged = true;
        table->delimiter = '|';
    }
    table->first = line;
}

struct reply_table table_at(const struct reader *reader, const struct text_line *line,
                            enum table_form form)
{
    return (struct reply_table){ .form = form,
                                 .head = line,
                                 .first = line + 1,
                                 .limit = reader->lines.end,
                                 .nesting.margin = line->indent,
                                 .delimiter = '|' };
}

bool read_toon_table(struct reader *reader, const struct text_line *line,
                     const struct heading *heading, struct nesting nesting, struct node *rows)
{
    struct reply_table table = table_at(reader, line, TABLE_TOON);
    struct span fields = heading->fields;
    table.heading = *heading;
    table.nesting = nesting;
    table.width = heading->width;
    table.delimiter = heading->delimiter;
    if (!read_columns(reader, line, &fields, reader->depth, &table.columns)) {
        reader_holds(reader, heading->counted ? HOLDS_TABLE : HOLDS_MENTION);
        return false;
    }
    if (!heading->keyed)
        skip_names(reader, &table);
    return read_rows(reader, &table, rows);
}

static bool opens_markdown(struct reader *reader, const struct text_line *line,
                           struct reply_table *table)
{
    struct row *const row = &reader->row;
    if (line + 1 == reader->lines.end || !line_is_rule(line + 1) || !span_find(line[1].text, '|') ||
        !span_find(line->text, '|') || line_is_rule(line))
        return false;
    *table = table_at(reader, line, TABLE_MARKDOWN);
    table->first++;
    table->edged = span_starts(line->text, "|");
    table->columns = node_of(TOON_OBJECT);
    const struct span names =
        span_inside(line->text, table->edged, line->text.length > 1 && span_ends(line->text, "|"));
    if (!row_split(row, names, (struct cell_syntax){ '|', .escaped_pipes = true }, SIZE_MAX))
        return false;
    table->width = row->count;
    for (size_t i = 0; i < table->width; i++) {
        const struct span name = column_name(row->cells[i].raw);
        struct name *const key = reader_key(reader, line, name.length > 0 ? name : span_of("#"));
        if (key)
            tree_append(reader->tree, &table->columns, node_named(key, node_of(TOON_NULL)));
    }
    if (node_merge_members(&table->columns) || table->columns.length < table->width) {
        table->width = table->columns.length + 1;
        reader_fail(reader, line, "the table's columns do not each have a name of their own");
    }
    return true;
}

bool find_table(struct reader *reader)
{
    const struct reply_grammar *const grammar = reader->options->grammar;
    struct candidate *const found = &reader->found;
    struct reply_table table;
    found->by_grammar = grammar && grammar->opens(grammar->context, reader, &table);
    if (!found->by_grammar &&
        !(reader->options->schema && opens_markdown(reader, reader->at, &table)))
        return false;
    found->report.format = table.form == TABLE_TOON       ? FORMAT_TOON
                           : table.form == TABLE_MARKDOWN ? FORMAT_MARKDOWN
                                                          : FORMAT_TABLE;
    found->key = table.heading.key;
    found->headless = table.first == table.head;
    read_rows(reader, &table, &found->value);
    if (table.first > table.head + 2 && !found->headless && table.form == TABLE_TOON)
        reader_note(reader, NOTE_MENDED, table.head + 1,
                    "other text between the header and the rows");
    reader->at = reader->at > found->first ? reader->at : found->first + 1;
    return true;
}
