#include "reply/rows.h"

#include "base/digits.h"
#include "base/names.h"

size_t bullet_length(struct span text)
{
    struct span rest = text;
    const bool found =
        take_digits(&rest).length > 0
            ? span_take(&rest, ". ") || span_take(&rest, ") ")
            : span_take(&rest, "- ") || span_take(&rest, "* ") || span_take(&rest, "• ");
    return found ? text.length - rest.length : 0;
}

static bool is_empty(const struct cell *cell)
{
    return span_trim(cell->raw).length == 0;
}

static void remove_edges(const struct reply_table *table, struct row *row)
{
    const size_t count = row->count;
    const bool closes = count > 1 && is_empty(row->cells + count - 1);
    const bool both_spare = closes && count >= table->width + 2 && table->delimiter == '|';
    if (count > 1 && is_empty(row->cells) && (table->edged || both_spare)) {
        row_remove(row, 0, 1);
        row->count -= closes;
    } else if (closes && count > table->width && table->fit) {
        row->count--;
    }
    row->repairs |= row->count < count && !table->edged ? REPAIR_EDGES : 0;
}

bool table_split(const struct reply_table *table, struct span text, struct row *row)
{
    const size_t bullet = table->bulleted ? bullet_length(text) : 0;
    const size_t most = table->width + MAX_SURPLUS;
    const bool plain = table->form >= TABLE_MARKED && table->delimiter == '|';
    struct cell_syntax syntax = { table->delimiter, .quotes = !plain, .escaped_pipes = plain };
    text = table->heading.keyed ? heading_of(text).value : span_inside(text, bullet, 0);
    text.text = text.text ? text.text : "";
    if (!row_split(row, text, syntax, most))
        return false;
    /* In TOON a cell may end with a backslash, so \| is a pipe only where cells are spare. */
    if (row->count > table->width && !plain && table->delimiter == '|') {
        const size_t count = row->count;
        syntax.escaped_pipes = true;
        if (!row_split(row, text, syntax, most))
            return false;
        row->repairs |= row->count < count ? REPAIR_DELIMITER : 0;
    }
    row->repairs |= bullet > 0 ? REPAIR_BULLET : 0;
    remove_edges(table, row);
    return true;
}

static bool refuse_count(const struct reply_table *table, size_t count, struct row *row)
{
    return row_fail(row, "it has %zu cell%s for %zu columns", count, count == 1 ? "" : "s",
                    table->width);
}

bool table_fit(const struct reply_table *table, struct span text, struct row *row)
{
    if (!table_split(table, text, row))
        return false;
    if (row->count >= table->width && table->fit)
        return table->fit(table, row);
    if (row->count >= table->width && row_absorb(row, 0, row->count, table->width, table->spacing))
        return true;
    return refuse_count(table, row->count, row);
}

/* Tries a row that has too few cells together with the lines under it. Typed cells vouch for a
 * join that indentation does not, so long as it gives just enough cells. */
static bool join_lines(const struct reply_table *table, struct row_cursor *cursor, struct row *row)
{
    const struct text_line *const first = cursor->line;
    struct buffer *const joined = &cursor->joined;
    bool deeper = true;
    size_t delimiters = 0;
    joined->length = 0;
    for (const struct text_line *line = first;
         line < table->end && line < first + MOST_JOINED_LINES; line++) {
        deeper &= line == first || line->indent > first->indent;
        if (line > first && (line->after_blank || !(deeper || table->fit) ||
                             (!table->fit && line->kind >= HEADING_ARRAY)))
            break;
        const bool in_cell =
            line > first && line->text.text[0] != table->delimiter &&
            (table->delimiter == ',' || span_end(line[-1].text)[-1] != table->delimiter);
        if (!buffer_append(joined, " ", in_cell) ||
            !buffer_append(joined, line->text.text, line->text.length))
            return error_memory(row->error);
        const struct span text = { joined->bytes, joined->length };
        delimiters += count_delimiters(table, line->text, true);
        if (delimiters + 1 < table->width || !table_split(table, text, row) ||
            row->count < table->width)
            continue;
        if ((row->count > table->width && !(deeper && table->fit)) || !table_fit(table, text, row))
            break;
        cursor->next = line + 1;
        row->repairs |= REPAIR_JOINED;
        return true;
    }
    return false;
}

/* As in `id=1,name=Ada`, or a template's `<id>,<name>`. */
static bool names_its_cells(const struct reply_table *table, const struct row *row)
{
    for (size_t i = 0; i < 2; i++) {
        if (i >= table->columns.length)
            return false;
        const struct span name = name_text(table->columns.items[i].name),
                          cell = span_trim(row->cells[i].raw);
        if (span_is_between(cell, '<', '>'))
            continue;
        if (cell.length <= name.length ||
            !span_equal((struct span){ cell.text, name.length }, name) ||
            !byte_is_among(cell.text[name.length], "=:"))
            return false;
    }
    return true;
}

/* Why the cells, which TOON would take as they are, do not seem to be values; or NULL. */
static const char *doubt_of_cells(const struct reply_table *table, const struct text_line *line,
                                  const struct row *row)
{
    const struct span text = line->text;
    if (span_strip(text, ".-…,|\t ").length == 0 && text.length > table->width + 1 &&
        (table->width > 1 || table->row_lines >= table->heading.count))
        return "it holds only dots or hyphens";
    if (table->width > 1 && (span_is_between(text, '{', '}') || span_is_between(text, '[', ']') ||
                             span_is_between(text, '(', ')')))
        return "it stands between brackets";
    if (names_its_cells(table, row))
        return "its cells repeat the names of their columns";
    if (span_starts(table->first->text, "1. ") && bullet_length(text) > 0)
        return "its number may or may not be a part of its first cell";
    if (table->form == TABLE_MARKDOWN && line + 1 == table->end && line > table->first &&
        is_among_words(span_trim(row->cells->raw), "total totals sum"))
        return "it seems to sum up the others";
    if (table->spacing == SPACING_NONE && table->width > 1 &&
        count_delimiters(table, text, false) == 0 && row->cells->form == CELL_BARE &&
        !is_digit(text.text[0]))
        return "it reads as prose";
    return NULL;
}

/* Why a line that has a row's cells is not one, or NULL. */
static const char *doubt_of_line(const struct reply_table *table, const struct text_line *line,
                                 const struct row *row)
{
    const bool counted_in = table->heading.counted && table->heading.count == table->row_lines;
    const bool deeper = line->indent > table->first->indent && !line->after_blank &&
                        table->first->text.text[0] != '#';
    if (table->has_comments && line->text.text[0] == '#')
        return "by the header's count it is a comment";
    if (table->heading.keyed)
        return line->kind == HEADING_FIELD && !deeper ? NULL : "it has no key of its own";
    if (line->kind >= HEADING_ARRAY || (deeper && (line->kind != HEADING_NONE || !counted_in)))
        return "it is a part of the row above, which the header has no column for";
    if (!counted_in && table->heading.counted && is_under_head(table, table->first) &&
        !is_under_head(table, line) && table->row_lines > table->heading.count)
        return "it is not indented as the rows are, and the count does not call for it";
    return counted_in && is_under_head(table, line) && line->text.text[0] != '{'
               ? NULL
               : doubt_of_cells(table, line, row);
}

/* Under a whole row, plain words that the count does not call for may be the rest of its text. */
static bool may_go_on(const struct reply_table *table, const struct row_cursor *cursor,
                      const struct row *row)
{
    const struct text_line *const line = cursor->line, *const next = cursor->next;
    if (next >= table->end || next->after_blank || next->kind != HEADING_NONE ||
        row->cells[row->count - 1].form != CELL_BARE || line_is_item(next) ||
        is_table_comment(table, next) || table->row_lines == table->heading.count)
        return false;
    return next->indent > line->indent ||
           (is_small_letter(next->text.text[0]) && table->width > 1 && !next->unended &&
            count_delimiters(table, next->text, table->spacing != SPACING_NONE) == 0);
}

static void check_whole_row(const struct reply_table *table, struct row_cursor *cursor,
                            struct row *row)
{
    const struct span start = span_trim(row->cells->raw);
    const bool negative = start.length > 1 && is_digit(start.text[1]);
    const char *const doubt = table->fit ? NULL : doubt_of_line(table, cursor->line, row);
    if (doubt)
        row_fail(row, "%s", doubt);
    else if (!table->fit && may_go_on(table, cursor, row))
        row_fail(row, "line %u may be the rest of it", cursor->next++->number);
    if (table->form == TABLE_TOON && !table->heading.keyed && row->cells->form == CELL_BARE &&
        (span_find(start, ':') || span_starts(start, "#") ||
         (span_starts(start, "-") && !negative)))
        row->repairs |= REPAIR_SYNTAX;
}

static void read_row(const struct reply_table *table, struct row_cursor *cursor, struct row *row)
{
    const struct text_line *const line = cursor->line, *const next = cursor->next;
    const struct text_line *const past_quote = past_open_quote(table, line);
    if (table_fit(table, line->text, row)) {
        check_whole_row(table, cursor, row);
    } else if (row->count < table->width && !table->heading.keyed && next < table->end) {
        const size_t count = row->count;
        if (count > 1 && !row->quiet && join_lines(table, cursor, row)) /* junk is not worth it */
            return;
        if (count == 1 && !next->after_blank && next->indent > line->indent &&
            is_under_head(table, line))
            cursor->next++; /* this line is a caption, or else the start of that row's first cell */
        row->fault[0] = '\0';
        refuse_count(table, count, row);
    }
    if (past_quote && past_quote <= table->end) {
        cursor->next = past_quote;
        row->fault[0] = '\0';
        row_fail(row, "a quoted cell goes on over several lines");
    }
}

/* A level is two spaces or four. */
static bool is_ragged(const struct reply_table *table, const struct text_line *line)
{
    const uint32_t depth = line->indent - table->nesting.margin;
    return (depth != 2 && depth != 4) || line->indent + 1 != line->column ||
           (line->indent != table->first->indent && table->first->text.text[0] != '#');
}

bool table_next_row(const struct reply_table *table, struct row_cursor *cursor, struct row *row)
{
    while (cursor->next < table->end && is_table_comment(table, cursor->next))
        cursor->next++;
    if (cursor->next >= table->end)
        return false;
    cursor->line = cursor->next++;
    if (!cursor->ragged && is_ragged(table, cursor->line))
        cursor->ragged = cursor->line;
    if (!cursor->parted && cursor->rows > 0 && cursor->line->after_blank)
        cursor->parted = cursor->line;
    cursor->rows++;
    read_row(table, cursor, row);
    return !error_failed(row->error);
}

bool table_row_seems_cut(const struct reply_table *table, const struct row_cursor *cursor,
                         const struct row *row)
{
    const struct text_line *const last = cursor->next - 1;
    if (!last->unended || row->cells[row->count - 1].form == CELL_QUOTED)
        return false;
    if (table->edged)
        return !span_ends(last->text, "|") || span_ends(last->text, "\\|");
    return cursor->rows < table->heading.count || line_is_cut(last) ||
           span_ends(last->text, "\\\"");
}

void table_note_layout(struct reader *reader, const struct reply_table *table,
                       const struct row_cursor *cursor)
{
    if (table->delimiter != table->heading.delimiter && cursor->rows > 0)
        reader_note(reader, NOTE_MENDED, table->head, "the header's delimiter is not the rows'");
    if (cursor->ragged)
        reader_note(reader, NOTE_MENDED, cursor->ragged, "a row is not indented by one level");
    if (cursor->parted)
        reader_note(reader, NOTE_MENDED, cursor->parted, "a blank line between rows");
}
