/* The cells of one fact, from its row and the lines that continue it. */
#include "facts/columns.h"
#include "find/prose.h"

/* A table's context, and the table. */
struct fact_cells {
    const struct reply_table *table;
    const struct fact_columns *columns;
    struct buffer *texts;
    struct row *more;
};

static struct span text_of(const struct fact_cells *fact_cells, size_t column)
{
    return (struct span){ fact_cells->texts[column].bytes, fact_cells->texts[column].length };
}

static bool gather_cell(struct fact_cells *fact_cells, struct row *row, size_t cell, size_t column)
{
    const struct reply_table *const table = fact_cells->table;
    const enum fact_field field = fact_cells->columns->field[column];
    struct buffer *const text = fact_cells->texts + column;
    struct span value;
    if (!row_value(row, cell, &value))
        return false;
    if (table->form == TABLE_TOON && row->cells[cell].form == CELL_BARE && span_is(value, "null"))
        value.length = 0;
    if (table->form == TABLE_MARKDOWN)
        value = without_emphasis(row, value, field == FACT_SOURCE);
    const bool joins = text->length > 0 && value.length > 0;
    if (!buffer_append(text, field == FACT_TAGS ? "," : " ", joins) ||
        !buffer_append(text, value.text, value.length))
        return error_memory(row->error);
    for (size_t i = 0; row->cells[cell].form == CELL_ITEMS && i < text->length; i++)
        if (text->bytes[i] == row->syntax.delimiter)
            text->bytes[i] = ',';
    return true;
}

static bool is_empty_at(const struct row *row, size_t column)
{
    return column >= row->count || span_trim(row->cells[column].raw).length == 0;
}

/* Whether the line just split continues the row that starts on `start`. */
static bool continues(const struct fact_cells *fact_cells, const struct text_line *start,
                      const struct text_line *line)
{
    const struct reply_table *const table = fact_cells->table;
    const struct row *const more = fact_cells->more;
    if (more->count == 1)
        return table->form != TABLE_TOON && !line->after_blank && line->indent > start->indent;
    const bool whole = more->count == table->width ||
                       (more->count < table->width && is_empty_at(more, 0) && !line->unended);
    return whole && (table->form != TABLE_TOON || row_spacing(more, 1 < more->count - 1) != 0) &&
           is_empty_at(more, column_of(fact_cells->columns, FACT_SOURCE)) &&
           is_empty_at(more, column_of(fact_cells->columns, FACT_SCORE));
}

/* A broken line may hold the rest of the row above, if it hangs under it or the cells are padded.
 */
static bool may_be_lost_part(struct fact_cells *fact_cells, const struct text_line *start,
                             const struct text_line *line)
{
    const struct reply_table *const table = fact_cells->table;
    struct row *const more = fact_cells->more;
    if (table->form == TABLE_TOON)
        return more->count == 1 && !line->after_blank && line->indent > line[-1].indent;
    if (line->after_blank || (more->count == 1 && !line->unended))
        return false;
    const size_t fraction = column_of(fact_cells->columns, FACT_SCORE);
    if (more->count >= table->width && !is_empty_at(more, fraction + more->count - table->width))
        return false;
    if (is_empty_at(more, 0) || (line->indent > start->indent && more->count < table->width))
        return more->count > 1;
    bool padded = false;
    for (const char *at = line[-1].text.text + 2; at < span_end(line[-1].text); at++)
        padded |= at[0] == '|' && at[-1] == ' ' && at[-2] == ' ';
    const char first = span_trim(more->cells->raw).text[0];
    return padded && more->count != table->width &&
           ((first >= 'a' && first <= 'z') ||
            !text_ends_sentence(text_of(fact_cells, column_of(fact_cells->columns, FACT_SUMMARY))));
}

/* A faulty row takes its continuations with it. */
static void gather_continuations(const struct reader *reader, struct fact_cells *fact_cells,
                                 struct row_cursor *cursor, struct row *row)
{
    const struct reply_table *const table = fact_cells->table;
    struct row *const more = fact_cells->more;
    const size_t prose = column_of(fact_cells->columns, FACT_SUMMARY);
    for (; cursor->next < reader->lines.end && !cursor->next->is_fence; cursor->next++) {
        if (!table_split(table, cursor->next->text, more))
            return;
        if (cursor->next >= table->end || !continues(fact_cells, cursor->line, cursor->next)) {
            if (!row_failed(row) && may_be_lost_part(fact_cells, cursor->line, cursor->next))
                row_fail(row, "line %u is broken, and may be the rest of it", cursor->next->number);
            return;
        }
        for (size_t i = 0; i < more->count; i++)
            if (!gather_cell(fact_cells, more, i, more->count == 1 ? prose : i))
                row_fail(row, "%s", more->fault);
        row->repairs |= more->repairs | (table->form == TABLE_TOON ? REPAIR_JOINED : 0);
    }
}

bool score_is_never_whole(struct span score)
{
    return span_is(score, "0");
}

/* Whether a last number could be the start of another. Two decimals are taken to be all. */
static bool score_may_go_on(struct span score)
{
    const char *const point = span_find(score, '.');
    return !span_ends(score, "%") && (!point || span_end(score) - point <= 2);
}

static bool is_cut(const struct fact_cells *fact_cells, const struct row_cursor *cursor,
                   const struct row *row)
{
    const struct span last = span_trim(row->cells[row->count - 1].raw);
    const bool seems_cut = table_row_seems_cut(fact_cells->table, cursor, row);
    if (fact_cells->columns->field[row->count - 1] != FACT_SCORE)
        return seems_cut;
    return (seems_cut && score_may_go_on(last)) ||
           (cursor->next[-1].unended && score_is_never_whole(last) &&
            !span_ends(cursor->next[-1].text, "|"));
}

/* Only in the fact table are quotes around a tag a part of it. */
static enum written written_as(const struct fact_cells *fact_cells, const struct row *row,
                               size_t column)
{
    const enum fact_field field = fact_cells->columns->field[column];
    if (field == FACT_SCORE)
        return row->cells[column].form == CELL_QUOTED ? WRITTEN_TYPED : WRITTEN_PLAIN;
    return field == FACT_TAGS && fact_cells->table->form == TABLE_MARKED ? WRITTEN_PLAIN
                                                                         : WRITTEN_TYPED;
}

void gather_fact(struct reader *reader, const struct reply_table *table, struct row_cursor *cursor,
                 struct node *cells)
{
    struct fact_rows *const rows = table->context;
    struct fact_cells fact_cells = { table, &rows->columns, rows->texts, &rows->more };
    struct row *const row = &reader->row;
    for (size_t i = 0; i < table->width; i++) {
        fact_cells.texts[i].length = 0;
        if (!row_failed(row) && !tree_failed(reader->tree))
            gather_cell(&fact_cells, row, i, i);
    }
    if (!row_failed(row) && is_cut(&fact_cells, cursor, row))
        row_fail(row, "the reply stops inside it");
    gather_continuations(reader, &fact_cells, cursor, row);
    for (size_t i = 0; i < table->width && !row_failed(row); i++) {
        cells[i] = tree_string(reader->tree, text_of(&fact_cells, i));
        cells[i].written = (uint8_t)written_as(&fact_cells, row, i);
    }
}
