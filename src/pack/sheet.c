#include "pack/sheet.h"

#include "pack/marker.h"

enum {
    SAMPLE_ROWS = 48,
    SMALLEST_SHARE = 200, /* a sample cannot tell a smaller saving from none */
    ROWS_TO_REORDER = 32, /* it saves about a token a row, too little to upset a small table */
};

/* The cells of a row, as they are written. */
struct row {
    size_t index;
    size_t cells;
    bool ends_empty;
};

static unsigned marker_of(const struct sheet *sheet, const struct grid_column *column)
{
    return sheet->spells_nulls && column->column_count == 0
               ? column->marker & ~(unsigned)MARKER_NULL
               : column->marker;
}

/* The column that is written at a position in its group, or NULL if it is left out. */
static const struct grid_column *column_at(const struct sheet *sheet,
                                           const struct grid_column *group, size_t position)
{
    if (group == &sheet->grid->records && position <= sheet->lead)
        position = position == 0 ? sheet->lead : position - 1;
    const struct grid_column *const column = &group->columns[position];
    return sheet->without_constants && column->constant ? NULL : column;
}

static void write_names(const struct sheet *sheet, const struct grid_column *group)
{
    char before = '{';
    for (size_t i = 0; i < group->column_count; i++) {
        const struct grid_column *const column = column_at(sheet, group, i);
        if (!column)
            continue;
        page_byte(sheet->page, before);
        before = sheet->delimiter;
        page_key(sheet->page, column->name, marker_of(sheet, column));
        if (column->column_count > 0)
            write_names(sheet, column);
    }
    page_byte(sheet->page, '}');
}

static bool is_written_as_json(const cJSON *cell, unsigned marker)
{
    if (value_is_container(cell))
        return true;
    if (!(marker & MARKER_JSON) || !value_is_string(cell))
        return false;
    const bool raw = cell->type & cJSON_Raw;
    return value_is_empty_string(cell) || marker_means_json(cell->valuestring + raw) ||
           (raw && cell->valuestring[1] == '\\');
}

static void write_cell(const struct sheet *sheet, const struct grid_column *column, struct row *row)
{
    const cJSON *const cell = column->cells[row->index];
    const unsigned marker = marker_of(sheet, column);
    const bool first = row->cells++ == 0;
    if (!first)
        page_byte(sheet->page, sheet->delimiter);
    row->ends_empty = !cell || (marker & MARKER_NULL && cJSON_IsNull(cell));
    if (!row->ends_empty && is_written_as_json(cell, marker)) {
        page_json(sheet->page, cell, sheet->delimiter, first);
    } else if (!row->ends_empty) {
        page_scalar(sheet->page, cell, sheet->delimiter);
    } else if (first && sheet->delimiter == '\t') { /* or the tab would be indentation */
        page_bytes(sheet->page, "\"\"", 2);
        row->ends_empty = false;
    }
}

static void write_cells(const struct sheet *sheet, const struct grid_column *group, struct row *row)
{
    for (size_t i = 0; i < group->column_count; i++) {
        const struct grid_column *const column = column_at(sheet, group, i);
        if (column && column->column_count > 0)
            write_cells(sheet, column, row);
        else if (column)
            write_cell(sheet, column, row);
    }
}

static void write_header(const struct sheet *sheet)
{
    page_start(sheet->page, sheet->spot);
    page_brackets(sheet->page, sheet->grid->rows, sheet->grid->keyed, sheet->delimiter);
    write_names(sheet, &sheet->grid->records);
    page_bytes(sheet->page, ":\n", 2);
}

static void write_row(const struct sheet *sheet, size_t index)
{
    const struct grid *const grid = sheet->grid;
    page_start(sheet->page,
               (struct spot){ .name = grid->keyed ? grid->records.cells[index]->string : NULL,
                              .level = (uint8_t)(sheet->spot.level + 1) });
    if (grid->keyed)
        page_bytes(sheet->page, ": ", 2);
    struct row row = { .index = index };
    write_cells(sheet, &grid->records, &row);
    /* A blank line is no row, and editors drop a tab that ends a line. */
    if (row.ends_empty && (row.cells == 1 || sheet->delimiter == '\t'))
        page_bytes(sheet->page, "\"\"", 2);
    page_byte(sheet->page, '\n');
}

void sheet_write(const struct sheet *sheet)
{
    write_header(sheet);
    for (size_t row = 0; row < sheet->grid->rows; row++)
        write_row(sheet, row);
}

uint64_t sheet_estimate(const struct sheet *sheet)
{
    const size_t rows = sheet->grid->rows;
    const size_t sample = rows < SAMPLE_ROWS ? rows : SAMPLE_ROWS;
    const struct page_mark start = page_mark(sheet->page);
    write_header(sheet);
    const uint64_t header = page_erase(sheet->page, start);
    /* Uneven steps, so as not to fall in with a period in the data. */
    for (size_t i = 0; i < sample; i++)
        write_row(sheet, (size_t)((uint64_t)i * rows / sample + i * i % 53 % (rows / sample)));
    return header + (sample ? page_erase(sheet->page, start) * rows / sample : 0);
}

static void keep_cheaper(struct sheet *best, uint64_t *tokens, struct sheet other)
{
    const uint64_t estimate = sheet_estimate(&other);
    if (estimate < *tokens - *tokens / SMALLEST_SHARE) {
        *best = other;
        *tokens = estimate;
    }
}

static bool has_empty_nulls(const struct grid_column *column)
{
    for (size_t i = 0; i < column->column_count; i++)
        if (has_empty_nulls(&column->columns[i]))
            return true;
    return column->column_count == 0 && column->marker & MARKER_NULL;
}

static bool holds_words(const struct grid_column *column)
{
    return !column->constant && !column->marker && cJSON_IsString(column->cells[0]);
}

void sheet_tune(struct sheet *sheet, bool may_reorder)
{
    const struct grid_column *const records = &sheet->grid->records;
    uint64_t tokens = sheet_estimate(sheet);
    struct sheet other = *sheet;
    for (const char *delimiter = &PACK_DELIMITERS[1]; *delimiter; delimiter++) {
        other.delimiter = *delimiter;
        keep_cheaper(sheet, &tokens, other);
    }
    other = *sheet;
    other.spells_nulls = true;
    if (has_empty_nulls(records))
        keep_cheaper(sheet, &tokens, other);
    if (!may_reorder || sheet->grid->rows < ROWS_TO_REORDER)
        return;
    /* A word shares a token with the last space of the indentation. A number does not. */
    other = *sheet;
    while (other.lead < records->column_count && !holds_words(&records->columns[other.lead]))
        other.lead++;
    if (other.lead > 0 && other.lead < records->column_count)
        keep_cheaper(sheet, &tokens, other);
}
