/* Arrays in loose TOON: which form one has, and the form that takes one line. */
#include "base/names.h"
#include "reply/aside.h"

static bool split(struct reader *reader, struct span text, char delimiter)
{
    return row_split(&reader->row, text, (struct cell_syntax){ delimiter, .quotes = true },
                     SIZE_MAX);
}

/* Where the header's delimiter is absent, another one must give just the count. */
static bool split_by_any(struct reader *reader, const struct text_line *line,
                         const struct heading *heading, struct span text)
{
    const struct row *const row = &reader->row;
    if (!split(reader, text, heading->delimiter))
        return false;
    if (row->count > 1 || row->cells->form != CELL_BARE ||
        (heading->counted && heading->count <= 1))
        return true;
    const bool words = span_count(text, ' ') <= span_count(text, ',') && !is_digit(text.text[0]);
    for (const char *other = heading->counted ? "|\t,;"
                             : words          ? "|\t,"
                                              : "|\t";
         *other && !line->unended; other++) {
        if (split(reader, text, *other) &&
            (heading->counted ? row->count == heading->count : row->count > 1)) {
            reader_note(reader, NOTE_MENDED, line, "the header's delimiter is not the values'");
            return true;
        }
    }
    for (const char *other = "|\t,; "; *other; other++)
        if (span_find(text, *other) && (heading->counted || (*other != ';' && *other != ' ')))
            return reader_fail(reader, line, "nothing shows how its values are parted");
    return split(reader, text, heading->delimiter);
}

/* Whether a comma may be that of `1,200` or of a sentence. */
static bool has_doubtful_commas(const struct row *row)
{
    for (size_t i = 1; row->syntax.delimiter == ',' && i < row->count; i++) {
        const struct span before = row->cells[i - 1].raw, after = row->cells[i].raw;
        if (row_may_group_digits(row, i - 1) ||
            (row->cells[i].form == CELL_BARE && row->cells[i - 1].form == CELL_BARE &&
             span_starts(after, " ") &&
             (span_find(span_trim(before), ' ') || span_find(span_trim(after), ' ') ||
              row_spacing(row, 0) != SPACING_AFTER)))
            return true;
    }
    return false;
}

/* As in `1,000` or `900, 1,200`, but not `100,200`. */
static bool has_grouped_number(const struct row *row)
{
    bool grouped = false, spaced = false;
    for (size_t i = 1; i < row->count; i++) {
        const bool groups = row_may_group_digits(row, i - 1);
        if (groups && row->cells[i].raw.text[0] == '0')
            return true;
        grouped |= groups;
        spaced |= row_spacing(row, i - 1) == SPACING_AFTER;
    }
    return grouped && spaced;
}

static bool bring_to_count(struct reader *reader, const struct text_line *line,
                           const struct heading *heading)
{
    struct row *const row = &reader->row;
    const bool ends_empty = row->count > 1 && span_trim(row->cells[row->count - 1].raw).length == 0;
    if (line_is_cut(line) ||
        (line->unended && row->count < heading->count + ends_empty && row->count != heading->count))
        return reader_fail(reader, line, "the reply stops inside it");
    const struct text_line *const next = reader_peek(reader);
    const struct span last = span_trim(row->cells[row->count - 1].raw);
    if (heading->counted && row->count == heading->count)
        return true;
    if (ends_empty && next && !next->after_blank && next->kind == HEADING_NONE)
        return reader_fail(reader, next, "this line may be the rest of the list above");
    if (span_is(last, "...") || span_is(last, "…") ||
        (row->count == 1 && is_among_words(last, "none n/a 0")))
        return reader_fail(reader, line, "'%.*s' may or may not be a value", SPAN_QUOTED(last));
    if (ends_empty) {
        row->count--;
        row->repairs |= REPAIR_EDGES;
    }
    if (!heading->counted && has_grouped_number(row))
        return reader_fail(reader, line, "a comma may part two values, or the digits of one");
    if (!heading->counted || row->count <= heading->count ||
        (heading->count > 1 && row->count - heading->count <= MAX_SURPLUS &&
         row_absorb(row, 0, row->count, heading->count, SPACING_NONE)))
        return true;
    if (heading->count == 0 || has_doubtful_commas(row) ||
        (heading->count == 1 && row_spacing(row, 0) != SPACING_NONE))
        return reader_fail(reader, line,
                           "it has %zu values for a count of %u, and nothing shows which to join",
                           row->count, heading->count);
    return true;
}

static bool read_inline(struct reader *reader, const struct text_line *line,
                        const struct heading *heading, struct span text, struct node *array)
{
    struct row *const row = &reader->row;
    const bool bracketed = span_is_between(text, '[', ']');
    text = span_inside(text, bracketed, bracketed);
    reader_holds(reader, HOLDS_ARRAY);
    row->count = row->repairs = 0;
    if (text.length > 0 &&
        (!split_by_any(reader, line, heading, text) || !bring_to_count(reader, line, heading)))
        return false;
    row->repairs |= bracketed ? REPAIR_LIST : 0;
    for (size_t i = 0; i < row->count; i++) {
        struct node item;
        if (bracketed && span_starts(span_trim(row->cells[i].raw), "'"))
            return reader_fail(reader, line, "its values are in single quotes");
        if (!reader_cell(reader, i, &item))
            return reader_fail(reader, line, "%s", row->fault);
        reader->arrays++;
        if (i + 1 == row->count && !bracketed)
            aside_end_line(reader, line, reader_has_comment_after(reader, line), &item);
        reader->arrays--;
        if (!tree_append(reader->tree, array, item))
            return false;
    }
    reader_note_repairs(reader, line);
    reader_note_heading(reader, line, heading, array->length);
    return true;
}

/* Items may stand under a table's header too, and then they start with its first column. */
static bool has_items(struct reader *reader, const struct heading *heading, struct nesting nesting)
{
    if (!list_follows(reader, nesting))
        return false;
    const struct heading item = heading_of(reader_peek(reader)->text);
    return heading->kind == HEADING_ARRAY ||
           (item.kind != HEADING_NONE &&
            span_search(heading->fields, item.key.length ? item.key : span_of("[")));
}

bool read_array(struct reader *reader, const struct text_line *line, const struct heading *heading,
                struct nesting nesting, struct node *array)
{
    *array = node_of(TOON_ARRAY);
    if (heading->value.length > 0)
        return read_inline(reader, line, heading, heading->value, array);
    if (heading->kind == HEADING_TABLE && (heading->keyed || !has_items(reader, heading, nesting)))
        return read_toon_table(reader, line, heading, nesting, array);
    const struct text_line *const next = reader_peek(reader);
    const bool alone = next && next->indent > nesting.margin && next->kind == HEADING_NONE &&
                       (next + 1 == reader->lines.end || next[1].indent < next->indent);
    if (alone && heading->count > 1 && !list_follows(reader, nesting) &&
        span_count(next->text, heading->delimiter) + 1 == heading->count) {
        reader->at = next + 1;
        reader_note(reader, NOTE_MENDED, next, "the values are not on their header's line");
        return read_inline(reader, next, heading, next->text, array);
    }
    return read_list(reader, line, heading, nesting, array);
}
