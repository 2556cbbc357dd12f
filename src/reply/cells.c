#include "reply/cells.h"

#include <stdlib.h>

#include "base/digits.h"
#include "base/escape.h"
#include "find/heading.h"

void row_free(struct row *row)
{
    free(row->cells);
    buffer_free(&row->value);
}

bool row_fail(struct row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!row_failed(row) && row->quiet)
        memcpy(row->fault, "?", sizeof "?");
    else if (!row_failed(row))
        vsnprintf(row->fault, sizeof row->fault, format, arguments);
    va_end(arguments);
    return false;
}

static bool holds_pair(struct span text, char byte)
{
    for (size_t i = 1; i < text.length; i++)
        if (text.text[i] == byte && text.text[i - 1] == byte)
            return true;
    return false;
}

static const char *past_blanks(const char *at, const char *end, char delimiter)
{
    while (at < end && is_blank(*at) && *at != delimiter)
        at++;
    return at;
}

static bool ends_cell(const char *at, const char *end, char delimiter)
{
    at = past_blanks(at, end, delimiter);
    return at == end || *at == delimiter;
}

/* The end of a cell that opens with a quote, or NULL if the quote is only its first character.
 * The next quote tells: in `"a "b" c"` it opens, and in `"a" or "b"` it closes. */
static const char *quoted_cell_end(const char *quote, const char *end, char delimiter,
                                   enum cell_form *form)
{
    const char *at = past_string(quote, end);
    *form = CELL_QUOTED;
    if (at && ends_cell(at, end, delimiter))
        return at;
    *form = CELL_WRAPPED;
    if (!at || (at - 2 != quote && !byte_is_among(at[-2], " ([{=")))
        return NULL;
    for (bool inner = true; at < end; at++) {
        if (*at != '"' || at[-1] == '\\')
            continue;
        if (!inner && ends_cell(at + 1, end, delimiter))
            return at + 1;
        inner = !inner;
    }
    return end;
}

static struct cell take_cell(struct span rest, struct cell_syntax syntax)
{
    const char *const end = span_end(rest);
    const char *at = past_blanks(rest.text, end, syntax.delimiter);
    enum cell_form form = CELL_BARE;
    const char *const closed = syntax.quotes && at < end && *at == '"'
                                   ? quoted_cell_end(at, end, syntax.delimiter, &form)
                                   : NULL;
    for (at = closed ? closed : at; at < end; at++)
        if (*at == syntax.delimiter && !(syntax.escaped_pipes && at > rest.text && at[-1] == '\\'))
            break;
    return (struct cell){ span_between(rest.text, at), closed ? form : CELL_BARE };
}

bool row_split(struct row *row, struct span text, struct cell_syntax syntax, size_t most)
{
    row->count = row->repairs = 0;
    row->fault[0] = '\0';
    row->syntax = syntax;
    while (row->count < most) {
        struct cell *const cells =
            array_grow(row->cells, &row->capacity, row->count + 1, sizeof *cells);
        if (!cells)
            return error_memory(row->error);
        row->cells = cells;
        const struct cell cell = cells[row->count++] = take_cell(text, syntax);
        if (cell.raw.length == text.length)
            return true;
        text = span_inside(text, cell.raw.length + 1, 0);
    }
    return row_fail(row, "it has more than %zu cells", most);
}

void row_remove(struct row *row, size_t first, size_t count)
{
    row->count -= count;
    memmove(row->cells + first, row->cells + first + count,
            (row->count - first) * sizeof *row->cells);
}

void row_merge(struct row *row, size_t first, size_t count, enum cell_form form)
{
    struct cell *const cell = row->cells + first;
    *cell = (struct cell){ span_between(cell->raw.text, span_end(cell[count - 1].raw)), form };
    row_remove(row, first + 1, count - 1);
    row->repairs |= REPAIR_DELIMITER;
}

enum spacing row_spacing(const struct row *row, size_t cell)
{
    return (enum spacing)((span_ends(row->cells[cell].raw, " ") ? SPACING_BEFORE : 0) |
                          (span_starts(row->cells[cell + 1].raw, " ") ? SPACING_AFTER : 0));
}

bool row_may_group_digits(const struct row *row, size_t cell)
{
    const struct cell *const before = row->cells + cell, *const after = before + 1;
    struct span rest = after->raw;
    const size_t digits = take_digits(&rest).length;
    return row->syntax.delimiter == ',' && before->form == CELL_BARE && after->form == CELL_BARE &&
           digits == 3 && before->raw.length > 0 && is_digit(span_end(before->raw)[-1]);
}

enum evidence { BY_SPACING, BY_ENCLOSURE, BY_DOUBLING, EVIDENCE_KINDS };

/* What is open at the end of the cells seen so far. */
struct enclosure {
    size_t brackets;
    bool backtick, quote;
};

static bool is_enclosed(struct enclosure *open, const struct cell *cell)
{
    for (size_t i = 0; cell->form == CELL_BARE && i < cell->raw.length; i++) {
        const char byte = cell->raw.text[i];
        open->backtick ^= byte == '`';
        open->quote ^= byte == '"';
        open->brackets += byte_is_among(byte, "([{");
        open->brackets -= open->brackets > 0 && byte_is_among(byte, ")]}");
    }
    return open->brackets > 0 || open->backtick || open->quote;
}

/* Lists the cells whose delimiter is text, and returns whether there are just `surplus`. */
static bool find_text_delimiters(const struct row *row, size_t first, size_t last, size_t surplus,
                                 enum spacing real, enum evidence evidence, size_t *found)
{
    struct enclosure open = { 0 };
    size_t count = 0;
    for (size_t i = first; i < last; i++) {
        const struct cell *const cell = row->cells + i;
        const bool enclosed = evidence >= BY_ENCLOSURE && is_enclosed(&open, cell);
        const bool doubled = evidence >= BY_DOUBLING && row->syntax.delimiter == '|' &&
                             (cell[0].raw.length == 0 || cell[1].raw.length == 0);
        const bool is_real = !enclosed && !doubled && row_spacing(row, i) == real;
        if (is_real && !row_may_group_digits(row, i))
            continue;
        if (is_real || count == surplus)
            return false;
        found[count++] = i;
    }
    return count == surplus && (evidence == BY_SPACING || !is_enclosed(&open, row->cells + last));
}

bool row_absorb(struct row *row, size_t first, size_t count, size_t wanted, enum spacing real)
{
    size_t found[MAX_SURPLUS], surplus = count - wanted;
    for (enum evidence evidence = 0; evidence < EVIDENCE_KINDS && surplus > 0; evidence++)
        if (find_text_delimiters(row, first, first + count - 1, surplus, real, evidence, found))
            while (surplus > 0)
                row_merge(row, found[--surplus], 2, CELL_BARE);
    return surplus == 0;
}

/* Copies text without the backslash before any of `escaped`. */
static bool copy_unescaped(struct row *row, struct span text, const char *escaped,
                           struct span *value)
{
    *value = text;
    if (!span_find(text, '\\'))
        return true;
    row->value.length = 0;
    if (!buffer_reserve(&row->value, text.length))
        return error_memory(row->error);
    char *to = row->value.bytes;
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] != '\\' || i + 1 == text.length ||
            !byte_is_among(text.text[i + 1], escaped))
            *to++ = text.text[i];
    buffer_set_length(&row->value, (size_t)(to - row->value.bytes));
    *value = span_between(row->value.bytes, to);
    return true;
}

static bool unwrap(struct row *row, struct span text, struct span *value)
{
    if (text.length < 2 || !span_ends(text, "\""))
        return row_fail(row, "a quote is not closed");
    text = span_inside(text, 1, 1);
    if (holds_pair(text, '\\') || holds_pair(text, '"'))
        return row_fail(row, "a quoted cell is escaped only in part");
    row->repairs |= REPAIR_QUOTES;
    return copy_unescaped(row, text, "\"|", value);
}

/* Whether it has `C:\`, `%NAME%\`, `.\` or `\\host\` where a word starts, and never a doubled
 * backslash after that. Then \t and \n are the starts of names. */
static bool holds_raw_path(struct span text)
{
    for (const char *at = text.text + 1; at + 3 < span_end(text); at++) {
        if (is_alphanumeric(at[-1]) || byte_is_among(at[-1], "\\%."))
            continue;
        const char *root = at + (*at == '%') +
                           2 * (at[0] == '\\' && at[1] == '\\' && byte_is_among(at[-1], " \""));
        while (root > at && (is_alphanumeric(*root) || *root == '_'))
            root++;
        if (root > at + 2)
            root += *at == '%' && *root == '%';
        else if (is_letter(at[0]) && !byte_is_among(at[0], "ABab") && at[1] == ':')
            root = at + 2;
        else
            root = at[0] == '.' ? at + 1 + (at[1] == '.') : NULL;
        if (root && root[0] == '\\' && is_letter(root[1]) && (*at != '%' || root[-1] == '%') &&
            !(root[1] == 'n' && !is_small_letter(root[2])))
            return *at == '\\' || !holds_pair(text, '\\');
    }
    return false;
}

bool row_value(struct row *row, size_t cell, struct span *value)
{
    const enum cell_form form = row->cells[cell].form;
    const struct span text = span_trim(row->cells[cell].raw);
    if (scan_valid_utf8(text.text, text.length) < text.length)
        return row_fail(row, "it is not UTF-8");
    if (form == CELL_QUOTED && row->keeps_paths && span_find(text, '\\') && holds_raw_path(text))
        return unwrap(row, text, value);
    if (form == CELL_QUOTED) {
        struct escape_stop stop;
        if (!escape_decode(text.text + 1, span_end(text) - 1, DIALECT_TOON, &row->value, &stop))
            return error_memory(row->error);
        *value = (struct span){ row->value.bytes, row->value.length };
        return (!stop.fault && stop.at == span_end(text) - 1) || unwrap(row, text, value);
    }
    const size_t quotes = row->syntax.quotes ? span_count(text, '"') : 0;
    if (form == CELL_WRAPPED || (quotes % 2 == 1 && text.text[0] == '"'))
        return unwrap(row, text, value);
    row->repairs |= quotes > 0 ? REPAIR_QUOTES : 0;
    return copy_unescaped(row, text, row->syntax.escaped_pipes ? "|" : "", value);
}
