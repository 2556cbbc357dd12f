/* Where a table's rows end, and how their cells are parted. */
#include "find/prose.h"
#include "reply/rows.h"

enum { SAMPLED_LINES = 4 };

bool is_under_head(const struct reply_table *table, const struct text_line *line)
{
    return table->form == TABLE_TOON && line->indent > table->nesting.margin;
}

size_t count_delimiters(const struct reply_table *table, struct span text, bool spaced_too)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.text[i] == table->delimiter &&
                 (spaced_too || table->delimiter != ',' || text.text[i + 1] != ' ');
    return count;
}

static bool is_sampled(const struct reply_table *table, const struct text_line *line)
{
    return line < table->limit && line < table->first + SAMPLED_LINES && !line->is_fence &&
           line->kind != HEADING_TABLE &&
           (table->fit || line == table->first || is_under_head(table, line) ||
            (!is_under_head(table, table->first) && !line->after_blank &&
             line->kind == HEADING_NONE && !text_ends_sentence(line->text) &&
             line < table->first + table->heading.count));
}

static size_t count_fitting(const struct reply_table *table, struct row *row)
{
    size_t count = 0;
    for (const struct text_line *line = table->first; is_sampled(table, line); line++)
        count += table_fit(table, line->text, row);
    return count;
}

/* The header's stands unless another fits more rows. */
static void choose_delimiter(struct reply_table *table, struct row *row)
{
    size_t sampled = 0;
    while (is_sampled(table, table->first + sampled))
        sampled++;
    const bool settled = table->width == 1 || table->heading.keyed || (table->edged && !table->fit);
    size_t most = settled ? sampled : count_fitting(table, row);
    struct reply_table trial = *table;
    for (const char *other = "|\t,"; *other && most < sampled; other++) {
        trial.delimiter = *other;
        const size_t count = *other == table->delimiter ? 0 : count_fitting(&trial, row);
        if (count > most) {
            most = count;
            table->delimiter = *other;
        }
    }
}

/* That of the first row which has just enough delimiters, all spaced alike. */
static void choose_spacing(struct reply_table *table, struct row *row)
{
    for (const struct text_line *line = table->first; table->width > 1 && is_sampled(table, line);
         line++) {
        if (!table_split(table, line->text, row) || row->count != table->width)
            continue;
        size_t alike = 1;
        while (alike + 1 < row->count && row_spacing(row, alike) == row_spacing(row, 0))
            alike++;
        if (alike + 1 == row->count) {
            table->spacing = row_spacing(row, 0);
            return;
        }
    }
}

static bool owes_rows(const struct reply_table *table)
{
    return table->row_lines < table->heading.count;
}

static bool looks_typed(const struct reply_table *table, const struct text_line *line,
                        struct row *row)
{
    const bool started = table->row_lines > 0;
    const bool adjoins = !line->after_blank && !(started && is_under_head(table, table->first));
    const bool spaced = !text_ends_sentence(line->text) && adjoins &&
                        (!started || (owes_rows(table) && line == table->end &&
                                      count_delimiters(table, line[-1].text, false) == 0));
    const size_t delimiters = count_delimiters(table, line->text, spaced);
    return delimiters + 1 >= table->width ||
           (delimiters > 0 && (owes_rows(table) || adjoins || line->unended)) ||
           (started && !line->after_blank && line->indent > table->first->indent) ||
           (count_delimiters(table, line->text, true) + 1 >= table->width &&
            table_fit(table, line->text, row));
}

static bool starts_with_number(const struct text_line *line)
{
    const struct span text = span_inside(line->text, line_is_item(line) ? 1 : 0, 0);
    return is_digit(*span_strip(text, " |-").text);
}

/* Whether a line that could be prose is vouched for: by the count, or by being like the first. */
static bool is_vouched_for(const struct reply_table *table, const struct text_line *line)
{
    const bool sentence = text_ends_sentence(line->text);
    if (table->row_lines == 0)
        return !sentence || starts_with_number(line) ||
               (line + 1 < table->limit && !line[1].after_blank &&
                count_delimiters(table, line[1].text, true) + 1 == table->width &&
                table->width > 1);
    if (starts_with_number(table->first))
        return starts_with_number(line) ||
               (owes_rows(table) && !sentence && !span_find(line->text, ' '));
    if (sentence && !text_ends_sentence(table->first->text))
        return owes_rows(table) && table->spacing == SPACING_NONE && table->width > 1;
    return owes_rows(table) || table->spacing == SPACING_NONE ||
           (!table->heading.counted && !line->after_blank);
}

/* For a line that indentation does not place in the table. */
static bool looks_like_row(const struct reply_table *table, const struct text_line *line)
{
    const bool owed = owes_rows(table);
    const bool indented = table->row_lines > 0 && is_under_head(table, table->first);
    const bool adjoins = !line->after_blank && !indented;
    const size_t delimiters = count_delimiters(table, line->text, table->spacing != SPACING_NONE);
    const bool full = delimiters + 1 >= table->width;
    if (table->form == TABLE_MARKDOWN || table->edged)
        return !line->after_blank && (table->edged ? line->text.text[0] == '|' : delimiters > 0);
    if (table->heading.keyed || line->indent < table->nesting.floor ||
        (table->heading.counted && table->heading.count == 0) || (indented && line_is_item(line)) ||
        (indented && !owed && table->heading.counted && table->nesting.floor > 0))
        return false;
    if (line->kind != HEADING_NONE) {
        const struct heading heading = heading_of(line->text);
        return line->kind == HEADING_FIELD && !indented && full && delimiters > 0 &&
               (owed || (!table->heading.counted && (heading.glued || table->row_lines == 0))) &&
               is_vouched_for(table, line);
    }
    if (table->width == 1)
        return adjoins && (owed || !table->heading.counted) && !text_ends_sentence(line->text) &&
               is_vouched_for(table, line);
    if (indented && (text_ends_sentence(line->text) || table->spacing != SPACING_NONE) && !owed)
        return false;
    return delimiters > 0 && (owed || adjoins || full) && is_vouched_for(table, line);
}

/* A row may start with #. It takes two of three signs to make a comment: a space after the #, too
 * few cells, and a count that is right without it. */
bool is_table_comment(const struct reply_table *table, const struct text_line *line)
{
    if (line->text.text[0] != '#' || table->form == TABLE_MARKED)
        return false;
    const bool narrow =
        table->width == 1 || count_delimiters(table, line->text, false) + 1 < table->width;
    return span_starts(line->text, "# ") + narrow + table->has_comments >= 2;
}

const struct text_line *past_open_quote(const struct reply_table *table,
                                        const struct text_line *line)
{
    const char *quote = span_find(line->text, '"');
    for (const char *past; quote && (past = past_string(quote, span_end(line->text)));)
        quote = span_find(span_between(past, span_end(line->text)), '"');
    if (!quote || table->form >= TABLE_MARKED)
        return NULL;
    const struct span before = span_strip(span_between(line->text.text, quote), " ");
    if (before.length > 0 && span_end(before)[-1] != table->delimiter)
        return NULL;
    for (const struct text_line *next = line + 1;
         next < table->limit && next < line + MOST_JOINED_LINES && !next->is_fence; next++) {
        const char *const past = past_string(next->text.text - 1, span_end(next->text));
        if (past)
            return past == span_end(next->text) || *past == table->delimiter ? next + 1 : NULL;
    }
    return NULL;
}

static bool is_row(const struct reply_table *table, const struct text_line *line, bool aside,
                   struct row *row)
{
    return (is_under_head(table, line) && !aside) ||
           (table->fit ? looks_typed(table, line, row) : looks_like_row(table, line));
}

void table_survey(struct reply_table *table, struct row *row)
{
    while (table->first < table->limit && table->first->is_fence && !table->first->enclosure &&
           table->first + 1 < table->limit && table->first[1].kind <= HEADING_FIELD &&
           !(table->heading.counted && table->heading.count == 0))
        table->first++;
    row->quiet = true;
    choose_delimiter(table, row);
    choose_spacing(table, row);
    size_t hashed = 0;
    bool plain_rows = table->form >= TABLE_MARKED;
    table->end = table->first;
    for (const struct text_line *line = table->first; line < table->limit && !line->is_fence;
         line++) {
        const size_t delimiters = count_delimiters(table, line->text, true);
        const bool none_due = table->heading.counted && table->heading.count == 0;
        const bool aside = (line->after_blank || none_due) && delimiters == 0 && table->width > 1;
        if (is_table_comment(table, line))
            continue;
        if (line->kind == HEADING_TABLE && (table->fit || !is_under_head(table, line)))
            break;
        if (is_row(table, line, aside, row)) {
            const struct text_line *const past_quote = past_open_quote(table, line);
            table->row_lines++;
            hashed += line->text.text[0] == '#';
            plain_rows |= delimiters + 1 >= table->width && bullet_length(line->text) == 0;
            line = past_quote ? past_quote - 1 : line;
            table->end = line + 1;
        } else if (!table->fit || (table->row_lines > 0 && (aside || !owes_rows(table))) ||
                   (table->row_lines == 0 &&
                    (none_due || byte_is_among(line->text.text[0], "[{")))) {
            break;
        } else if (table->row_lines == 0) {
            table->first = line + 1;
        }
    }
    row->quiet = false;
    table->first = table->row_lines > 0 ? table->first : table->end;
    const bool exact = table->row_lines > 0 && table->row_lines == table->heading.count &&
                       is_under_head(table, table->first);
    table->bulleted = !plain_rows && table->row_lines > 0 &&
                      (!exact || line_is_item(table->first)) &&
                      (!is_digit(table->first->text.text[0]) ||
                       (table->fit && table->first->text.text[0] == '1' &&
                        !is_digit(table->first->text.text[1])));
    table->has_comments =
        table->heading.counted && table->heading.count + hashed == table->row_lines;
}

bool line_has_shape(const struct text_line *line, struct row_shape shape)
{
    const struct reply_table table = { .delimiter = shape.delimiter };
    const size_t delimiters = count_delimiters(&table, line->text, shape.spacing != SPACING_NONE);
    return shape.width > 1 && delimiters + 1 >= shape.width && !line->is_fence &&
           (line->indent > 0 || is_digit(line->text.text[0]) || !text_ends_sentence(line->text));
}
