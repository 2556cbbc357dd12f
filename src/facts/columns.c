#include "facts/columns.h"

#include "base/names.h"
#include "find/prose.h"

struct fact_columns usual_columns(void)
{
    return (struct fact_columns){ { FACT_TITLE, FACT_SUMMARY, FACT_SOURCE, FACT_TAGS, FACT_SCORE },
                                  .count = FACT_FIELDS };
}

size_t column_of(const struct fact_columns *columns, enum fact_field field)
{
    size_t i = 0;
    while (i < columns->count && columns->field[i] != field)
        i++;
    return i;
}

/* An alias gives way to the name itself. */
static void add_name(struct fact_columns *columns, struct span name)
{
    const struct schema_property *const property = schema_property_like(&fact_schema, name);
    enum fact_field field =
        property ? (enum fact_field)(property - fact_schema.properties) : FACT_FIELDS;
    const size_t earlier = column_of(columns, field);
    if (property && earlier < columns->count && is_same_word(name, property->name))
        columns->field[earlier] = FACT_FIELDS;
    else if (earlier < columns->count)
        field = FACT_FIELDS;
    columns->names[columns->count] = name;
    columns->field[columns->count++] = field;
}

bool columns_from_names(struct fact_columns *columns, struct row *row)
{
    columns->count = 0;
    for (size_t i = 0; i < row->count; i++) {
        const struct span name = column_name(row->cells[i].raw);
        if (name.length > MAX_NAME_BYTES)
            row_fail(row, "the table has too long a name for a column");
        for (size_t earlier = 0; earlier < i; earlier++)
            if (is_same_word(name, columns->names[earlier]))
                row_fail(row, "the table has two columns named '%.*s'", SPAN_QUOTED(name));
        add_name(columns, name);
    }
    for (enum fact_field field = 0; field < FACT_FIELDS; field++)
        if (fact_schema.properties[field].required && column_of(columns, field) == columns->count)
            return false;
    return true;
}

bool columns_are_exact(const struct fact_columns *columns)
{
    for (size_t i = 0; i < FACT_FIELDS; i++)
        if (i >= columns->count || !span_is(columns->names[i], fact_field_names[i]))
            return false;
    return true;
}

/* A known source anchors a row. */
static bool is_anchor(struct span text)
{
    return is_among_words(span_trim(text), "review commit web");
}

/* As `review_security` is. */
static bool starts_as_anchor(struct span text)
{
    text = span_strip(text, "*`\" \t");
    size_t length = 0;
    while (length < text.length && is_letter(text.text[length]))
        length++;
    return !span_find(text, ' ') && is_anchor((struct span){ text.text, length });
}

/* Not a sentence, a score or a list of its own, any of which would be another column. */
static bool is_list_item(const struct cell *cell, char delimiter)
{
    enum { LONGEST_ITEM = 40 };
    const struct span text = span_trim(cell->raw);
    return text.length > 0 && text.length <= LONGEST_ITEM && !text_ends_sentence(text) &&
           !span_starts(text, "0.") && !span_is(text, "0") && !span_is(text, "1") &&
           (delimiter == ',' || !span_find(text, ','));
}

/* Brings the cells from `first` on to `wanted`, where the first belongs to the column `column`. */
static bool place_cells(const struct fact_columns *columns, struct row *row, size_t first,
                        size_t count, size_t column, size_t wanted, enum spacing real)
{
    const size_t list = column_of(columns, FACT_TAGS);
    const size_t prose = column_of(columns, FACT_SUMMARY);
    if (count == wanted || wanted == 0)
        return count == wanted;
    if (list - column >= wanted || prose - column < wanted)
        return row_absorb(row, first, count, wanted, real);
    const size_t items = count - wanted + 1;
    first += list - column;
    for (size_t i = first; i < first + items; i++)
        if (!is_list_item(row->cells + i, row->syntax.delimiter))
            return false;
    row_merge(row, first, items, CELL_ITEMS);
    return true;
}

/* The cell that holds the anchor, or row->count. Of several it is the first, if a sentence ends
 * before it: `…done.|review|web|css|0.9`. */
static size_t find_anchor(const struct fact_columns *columns, const struct row *row, size_t column)
{
    size_t found = row->count;
    for (size_t i = column; column < columns->count && i <= column + row->count - columns->count;
         i++) {
        if (!is_anchor(row->cells[i].raw))
            continue;
        if (found < i)
            return found > 0 && text_ends_sentence(span_strip(row->cells[found - 1].raw, "\""))
                       ? found
                       : row->count;
        found = i;
    }
    return found;
}

static bool place_surplus(const struct fact_columns *columns, struct row *row)
{
    const size_t column = column_of(columns, FACT_SOURCE);
    const size_t anchor = find_anchor(columns, row, column);
    if (anchor == row->count)
        return row_absorb(row, 0, row->count, columns->count, row_spacing(row, row->count - 2));
    const enum spacing real = row_spacing(row, anchor > 0 ? anchor - 1 : 0);
    return place_cells(columns, row, anchor + 1, row->count - anchor - 1, column + 1,
                       columns->count - column - 1, real) &&
           place_cells(columns, row, 0, anchor, 0, column, real);
}

/* One delimiter is spaced as in a sentence, and the last is not spaced at all. */
static bool splits_sentence(const struct row *row)
{
    const enum spacing in_prose = row->syntax.delimiter == ',' ? SPACING_AFTER : SPACING_BOTH;
    return row_spacing(row, 0) == in_prose && row_spacing(row, 1) == SPACING_NONE &&
           row_spacing(row, row->count - 2) == SPACING_NONE && row->cells[0].form == CELL_BARE &&
           row->cells[1].form == CELL_BARE;
}

/* A row can have the right number of cells by luck: one lost and one gained, or a line of prose.
 * Without an anchor in its place, nothing else may look amiss. */
static bool is_aligned(const struct reply_table *table, const struct row *row)
{
    const struct fact_columns *const columns = &((const struct fact_rows *)table->context)->columns;
    const size_t column = column_of(columns, FACT_SOURCE);
    if (splits_sentence(row))
        return false;
    if (column == columns->count || table->form == TABLE_MARKED ||
        starts_as_anchor(row->cells[column].raw))
        return true;
    if (table->form == TABLE_HEADLESS && !columns->names[0].text)
        return false;
    const struct span source = span_trim(row->cells[column].raw);
    const bool address = span_find(source, '/') && !span_find(source, ' ');
    const bool displaced = source.length > 0 && !address;
    for (size_t i = 0; i < row->count; i++) {
        const struct span text = span_trim(row->cells[i].raw);
        const bool listed = columns->field[i] == FACT_TAGS;
        if ((displaced && i > column && is_anchor(text)) || (listed && span_starts(text, "0.")) ||
            (i + 1 < row->count && row_spacing(row, i) != row_spacing(row, 0)))
            return false;
    }
    return true;
}

bool fit_fact(const struct reply_table *table, struct row *row)
{
    const struct fact_columns *const columns = &((const struct fact_rows *)table->context)->columns;
    const size_t count = row->count;
    if (count > columns->count && !place_surplus(columns, row)) {
        row->count = count;
        return row_fail(row, "it has %zu cells for %zu columns, and nothing shows which to join",
                        count, columns->count);
    }
    const size_t column = column_of(columns, FACT_SCORE);
    char number[NUMBER_SPELLING_SIZE];
    const struct span text = span_trim(row->cells[column].raw);
    if (!number_spell(text, true, number))
        return row_fail(row, "%s '%.*s' is not a number from 0 to 1", fact_field_names[FACT_SCORE],
                        SPAN_QUOTED(text));
    return is_aligned(table, row) || row_fail(row, "its cells do not seem to be in their columns");
}
