#include "reply/rows.h"

/* Both keep the time linear: a line is read again at most this often. */
enum { SAMPLED_LINES = 4, MOST_JOINED_LINES = 12 };

/* The length of "- " or "12. " at the start of a row. Only typed rows can spare a number. */
static size_t bullet_length(const struct reply_table *table, struct span text)
{
    size_t digits = 0;
    while (table->fit && digits < text.length && is_digit(text.text[digits]))
        digits++;
    const struct span rest = span_inside(text, digits, 0);
    if (digits > 0)
        return span_starts(rest, ". ") || span_starts(rest, ") ") ? digits + 2 : 0;
    if (table->fit && span_starts(text, "• "))
        return strlen("• ");
    return span_starts(text, "- ") || (table->fit && span_starts(text, "> ")) ||
                   (table->fit && span_starts(text, "* "))
               ? 2
               : 0;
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
    const size_t bullet = table->bulleted ? bullet_length(table, text) : 0;
    const size_t most = table->width + MAX_SURPLUS;
    const bool plain = table->form >= TABLE_MARKED && table->delimiter == '|';
    struct cell_syntax syntax = { table->delimiter, .quotes = !plain, .escaped_pipes = plain };
    text = span_inside(text, bullet, 0);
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

bool table_fit(const struct reply_table *table, struct span text, struct row *row)
{
    if (!table_split(table, text, row))
        return false;
    if (row->count >= table->width && table->fit)
        return table->fit(table, row);
    if (row->count >= table->width && row_absorb(row, 0, row->count, table->width, SPACING_NONE))
        return true;
    return row_fail(row, "it has %zu cell%s for %zu columns", row->count,
                    row->count == 1 ? "" : "s", table->width);
}

/* After a header on an item's line, the item's other fields stand halfway to the rows. */
static bool is_under_head(const struct reply_table *table, const struct reply_line *line)
{
    const uint32_t head = table->head->indent, first = table->first->indent;
    const uint32_t fields = table->heading.dashed && first >= head + 4 ? (head + first) / 2 : head;
    return table->form == TABLE_TOON && line->indent > fields;
}

static size_t count_fitting(const struct reply_table *table, const struct reply_line *limit,
                            struct row *row)
{
    size_t count = 0;
    for (const struct reply_line *line = table->first;
         line < limit && line < table->first + SAMPLED_LINES; line++) {
        if (!table->fit && line > table->first && !is_under_head(table, line))
            break;
        count += table_fit(table, line->text, row);
    }
    return count;
}

/* The header's stands unless another fits more rows. */
static void choose_delimiter(struct reply_table *table, const struct reply_line *limit,
                             struct row *row)
{
    size_t most = table->width > 1 ? count_fitting(table, limit, row) : SAMPLED_LINES;
    struct reply_table trial = *table;
    for (const char *other = "|\t,"; *other && most < SAMPLED_LINES; other++) {
        trial.delimiter = *other;
        const size_t count = count_fitting(&trial, limit, row);
        if (count > most) {
            most = count;
            table->delimiter = *other;
        }
    }
}

/* Prose has commas too, but with a space after them. */
static size_t count_delimiters(const struct reply_table *table, struct span text, bool spaced_too)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.text[i] == table->delimiter &&
                 (spaced_too || table->delimiter != ',' || text.text[i + 1] != ' ');
    return count;
}

static bool owes_rows(const struct reply_table *table)
{
    return table->row_lines < table->heading.count;
}

/* For a line that indentation does not place in the table. */
static bool looks_like_row(const struct reply_table *table, const struct reply_line *line,
                           enum heading_kind kind, struct row *row)
{
    const bool owed = owes_rows(table), started = table->row_lines > 0;
    const bool indented = started && is_under_head(table, table->first);
    const bool adjoins = !line->after_blank && !indented;
    const bool sentence = text_ends_sentence(line->text);
    const bool spaced = !sentence && adjoins &&
                        (!started || (owed && line == table->end &&
                                      count_delimiters(table, line[-1].text, false) == 0));
    const size_t delimiters = count_delimiters(table, line->text, spaced);
    const bool full = delimiters + 1 >= table->width;
    if (table->fit)
        return full || (delimiters > 0 && (owed || adjoins || line->unended)) ||
               (started && !line->after_blank && line->indent > table->first->indent) ||
               table_fit(table, line->text, row);
    if (kind != HEADING_NONE)
        return kind == HEADING_FIELD && !indented && full && delimiters > 0 &&
               (owed || !table->heading.counted);
    if ((indented && (sentence || line_is_item(line))) ||
        (table->heading.counted && table->heading.count == 0))
        return false;
    if (table->width == 1)
        return !sentence && adjoins && (owed || !table->heading.counted);
    return delimiters > 0 && (owed || adjoins || (full && !sentence));
}

/* A row may start with #. It takes two of three signs to make a comment: a space after the #, too
 * few cells, and a count that is right without it. */
static bool is_comment(const struct reply_table *table, const struct reply_line *line)
{
    if (line->text.text[0] != '#' || table->form == TABLE_MARKED)
        return false;
    const bool narrow =
        table->width == 1 || count_delimiters(table, line->text, false) + 1 < table->width;
    return span_starts(line->text, "# ") + narrow + table->has_comments >= 2;
}

void table_survey(struct reply_table *table, const struct reply_line *limit, struct row *row)
{
    while (table->first < limit && table->first->is_fence && !table->first->in_fence)
        table->first++;
    choose_delimiter(table, limit, row);
    size_t hashed = 0;
    bool plain_rows = table->form >= TABLE_MARKED;
    table->end = table->first;
    for (const struct reply_line *line = table->first; line < limit && !line->is_fence; line++) {
        const enum heading_kind kind = heading_of(line).kind;
        const size_t delimiters = count_delimiters(table, line->text, true);
        const bool none_due = table->heading.counted && table->heading.count == 0;
        const bool aside = (line->after_blank || none_due) && delimiters == 0 && table->width > 1;
        if (is_comment(table, line))
            continue;
        if (kind == HEADING_TABLE)
            break;
        if ((is_under_head(table, line) && !aside) || looks_like_row(table, line, kind, row)) {
            table->end = line + 1;
            table->row_lines++;
            hashed += line->text.text[0] == '#';
            plain_rows |= delimiters + 1 >= table->width && bullet_length(table, line->text) == 0;
        } else if (!table->fit || (table->row_lines > 0 && (aside || !owes_rows(table)))) {
            break;
        } else if (table->row_lines == 0) {
            table->first = table->end = line + 1;
        }
    }
    table->bulleted =
        !plain_rows && table->row_lines > 0 &&
        (!is_digit(table->first->text.text[0]) ||
         (table->first->text.text[0] == '1' && !is_digit(table->first->text.text[1])));
    table->has_comments =
        table->heading.counted && table->heading.count + hashed == table->row_lines;
}

/* Tries a row that has too few cells together with the lines under it. Typed cells vouch for a
 * join that indentation does not, so long as it gives just enough cells. */
static bool join_lines(const struct reply_table *table, struct row_cursor *cursor, struct row *row)
{
    const struct reply_line *const first = cursor->line;
    struct buffer *const joined = &cursor->joined;
    bool deeper = true;
    size_t delimiters = 0;
    joined->length = 0;
    for (const struct reply_line *line = first;
         line < table->end && line < first + MOST_JOINED_LINES; line++) {
        deeper &= line == first || line->indent > first->indent;
        if (line > first && (line->after_blank || !(deeper || table->fit)))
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

static void read_row(const struct reply_table *table, struct row_cursor *cursor, struct row *row)
{
    const struct reply_line *const line = cursor->line, *const next = cursor->next;
    if (table_fit(table, line->text, row)) {
        const struct span start = span_trim(row->cells->raw);
        const bool negative = start.length > 1 && is_digit(start.text[1]);
        if (table->has_comments && !table->fit && line->text.text[0] == '#')
            row_fail(row, "by the header's count it is a comment");
        if (table->form == TABLE_TOON && row->cells->form == CELL_BARE &&
            (span_find(start, ':') || span_starts(start, "#") ||
             (span_starts(start, "-") && !negative)))
            row->repairs |= REPAIR_SYNTAX;
        return;
    }
    if (row->count >= table->width)
        return;
    const struct toon_error fault = row->fault;
    if (count_delimiters(table, line->text, true) > 0) {
        if (join_lines(table, cursor, row))
            return;
    } else if (next < table->end && !next->after_blank && next->indent > line->indent &&
               is_under_head(table, line)) {
        cursor->next++; /* this line is a caption, or else the start of that row's first cell */
    }
    row->fault = fault;
}

/* A level is two spaces or four, and a header on an item's line stands a level in. */
static bool is_ragged(const struct reply_table *table, const struct reply_line *line)
{
    const uint32_t levels = table->heading.dashed ? 2 : 1;
    const uint32_t depth = line->indent - table->head->indent;
    return (depth != 2 * levels && depth != 4 * levels) || line->indent + 1 != line->column ||
           (line->indent != table->first->indent && table->first->text.text[0] != '#');
}

bool table_next_row(const struct reply *reply, const struct reply_table *table,
                    struct row_cursor *cursor, struct row *row)
{
    while (cursor->next < table->end && is_comment(table, cursor->next))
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
    return !error_failed(reply->error);
}

bool table_row_seems_cut(const struct reply_table *table, const struct row_cursor *cursor,
                         const struct row *row)
{
    const struct reply_line *const last = cursor->next - 1;
    if (!last->unended || row->cells[row->count - 1].form == CELL_QUOTED)
        return false;
    if (table->edged)
        return !span_ends(last->text, "|");
    return cursor->rows < table->heading.count || (last->in_fence && !table->heading.counted);
}

void table_note_layout(const struct reply *reply, const struct reply_table *table,
                       const struct row_cursor *cursor)
{
    heading_note(reply, table->head, &table->heading, cursor->rows);
    if (table->delimiter != table->heading.delimiter && cursor->rows > 0)
        reply_note(reply, table->head, "the header's delimiter is not the rows'");
    if (cursor->ragged)
        reply_note(reply, cursor->ragged, "a row is not indented by one level");
    if (cursor->parted)
        reply_note(reply, cursor->parted, "a blank line between rows");
}
