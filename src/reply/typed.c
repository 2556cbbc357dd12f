#include "reply/typed.h"

#include "reply/values.h"

/* Takes the next letter or digit, in lower case; 0 at the end. */
static char take_significant(struct span *text)
{
    while (text->length > 0) {
        const char byte = text->text[0];
        *text = span_inside(*text, 1, 0);
        if (is_letter(byte))
            return (char)(byte | ('a' ^ 'A'));
        if (!byte_is_among(byte, "_-*`\"' "))
            return byte;
    }
    return '\0';
}

static bool is_same_word(struct span a, struct span b)
{
    for (;;) {
        const char letter = take_significant(&a);
        if (letter != take_significant(&b))
            return false;
        if (letter == '\0')
            return true;
    }
}

static bool is_among_words(struct span text, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (is_same_word(text, (struct span){ words, length }))
            return true;
    }
    return false;
}

const struct reply_column *rule_named(const struct reply_rules *rules, struct span name)
{
    for (size_t i = 0; i < rules->column_count; i++)
        if (is_same_word(name, span_of(rules->columns[i].name)) ||
            is_among_words(name, rules->columns[i].aliases))
            return rules->columns + i;
    return NULL;
}

struct record_columns columns_by_rules(const struct reply_rules *rules)
{
    struct record_columns columns = { rules, .count = rules->column_count };
    for (size_t i = 0; i < columns.count; i++)
        columns.rule[i] = rules->columns + i;
    return columns;
}

size_t column_of_kind(const struct record_columns *columns, enum column_kind kind)
{
    size_t i = 0;
    while (i < columns->count && !(columns->rule[i] && columns->rule[i]->kind == kind))
        i++;
    return i;
}

/* Without emphasis, or a remark such as `tags[]` and `score (0-1)`. */
static struct span name_in(struct span cell)
{
    size_t length = 0;
    while (length < cell.length && !byte_is_among(cell.text[length], "[("))
        length++;
    return text_strip((struct span){ cell.text, length }, "*`\"{}: \t");
}

/* An alias gives way to the name itself. */
static void add_name(struct record_columns *columns, struct span name)
{
    const struct reply_column *rule = rule_named(columns->rules, name);
    for (size_t i = 0; rule && i < columns->count; i++) {
        if (columns->rule[i] == rule && is_same_word(name, span_of(rule->name)))
            columns->rule[i] = NULL;
        else if (columns->rule[i] == rule)
            rule = NULL;
    }
    columns->names[columns->count] = name;
    columns->rule[columns->count++] = rule;
}

bool columns_from_names(struct record_columns *columns, const struct reply_rules *rules,
                        struct row *row)
{
    *columns = (struct record_columns){ rules, .count = 0 };
    for (size_t i = 0; i < row->count; i++) {
        const struct span name = name_in(row->cells[i].raw);
        if (i == MAX_COLUMNS || name.length > MAX_NAME_BYTES)
            return row_fail(row, "the table has too many columns, or too long a name");
        for (size_t earlier = 0; earlier < i; earlier++)
            if (is_same_word(name, columns->names[earlier]))
                return row_fail(row, "the table has two columns named '%.*s'", SPAN_QUOTED(name));
        add_name(columns, name);
    }
    for (size_t i = 0; i < rules->column_count; i++) {
        const struct reply_column *const rule = rules->columns + i;
        if (rule->kind != COLUMN_ANCHOR && rule->kind != COLUMN_LIST &&
            column_of_kind(columns, rule->kind) == columns->count)
            return row_fail(row, "the table has no column '%s'", rule->name);
    }
    return true;
}

bool columns_are_exact(const struct record_columns *columns)
{
    const struct reply_rules *const rules = columns->rules;
    for (size_t i = 0; i < rules->column_count; i++)
        if (i >= columns->count || !span_is(columns->names[i], rules->columns[i].name))
            return false;
    return true;
}

static bool is_anchor(const struct record_columns *columns, struct span text)
{
    return is_among_words(span_trim(text), columns->rules->anchors);
}

/* As `review_security` is. */
static bool starts_as_anchor(const struct record_columns *columns, struct span text)
{
    text = text_strip(text, "*`\" \t");
    size_t length = 0;
    while (length < text.length && is_letter(text.text[length]))
        length++;
    return !span_find(text, ' ') && is_anchor(columns, (struct span){ text.text, length });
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
static bool place_cells(const struct record_columns *columns, struct row *row, size_t first,
                        size_t count, size_t column, size_t wanted, enum spacing real)
{
    const size_t list = column_of_kind(columns, COLUMN_LIST);
    const size_t prose = column_of_kind(columns, COLUMN_PROSE);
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
static size_t find_anchor(const struct record_columns *columns, const struct row *row,
                          size_t column)
{
    size_t found = row->count;
    for (size_t i = column; column < columns->count && i <= column + row->count - columns->count;
         i++) {
        if (!is_anchor(columns, row->cells[i].raw))
            continue;
        if (found < i)
            return found > 0 && text_ends_sentence(text_strip(row->cells[found - 1].raw, "\""))
                       ? found
                       : row->count;
        found = i;
    }
    return found;
}

static bool place_surplus(const struct record_columns *columns, struct row *row)
{
    const size_t column = column_of_kind(columns, COLUMN_ANCHOR);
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
    const struct record_columns *const columns = table->columns;
    const size_t column = column_of_kind(columns, COLUMN_ANCHOR);
    if (splits_sentence(row))
        return false;
    if (column == columns->count || table->form == TABLE_MARKED ||
        starts_as_anchor(columns, row->cells[column].raw))
        return true;
    if (table->form == TABLE_HEADLESS && !columns->names[0].text)
        return false;
    const struct span source = span_trim(row->cells[column].raw);
    const bool address = span_find(source, '/') && !span_find(source, ' ');
    const bool displaced = source.length > 0 && !address;
    for (size_t i = 0; i < row->count; i++) {
        const struct span text = span_trim(row->cells[i].raw);
        const bool listed = columns->rule[i] && columns->rule[i]->kind == COLUMN_LIST;
        if ((displaced && i > column && is_anchor(columns, text)) ||
            (listed && span_starts(text, "0.")) ||
            (i + 1 < row->count && row_spacing(row, i) != row_spacing(row, 0)))
            return false;
    }
    return true;
}

bool typed_fit(const struct reply_table *table, struct row *row)
{
    const struct record_columns *const columns = table->columns;
    const size_t count = row->count;
    if (count > columns->count && !place_surplus(columns, row)) {
        row->count = count;
        return row_fail(row, "it has %zu cells for %zu columns, and nothing shows which to join",
                        count, columns->count);
    }
    const size_t column = column_of_kind(columns, COLUMN_FRACTION);
    char number[FRACTION_SIZE];
    const struct span text = span_trim(row->cells[column].raw);
    if (!fraction_spell(text, number))
        return row_fail(row, "%s '%.*s' is not a number from 0 to 1", columns->rule[column]->name,
                        SPAN_QUOTED(text));
    return is_aligned(table, row) || row_fail(row, "its cells do not seem to be in their columns");
}
