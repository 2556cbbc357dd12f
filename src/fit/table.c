/* Tables in text: a header, and the rows under it. */
#include "fit/segment.h"

enum {
    FEWEST_ROWS = 3,
    LONGEST_NAME = 40,
    MOST_TITLES = 6, /* lines of a paragraph above its header */
};

struct span take_cell(struct span *row, char delimiter)
{
    size_t at = 0;
    if (delimiter == ' ')
        *row = span_strip(*row, " ");
    for (bool quoted = false; at < row->length && (quoted || row->text[at] != delimiter); at++)
        quoted ^= delimiter == ',' && row->text[at] == '"';
    const struct span cell = { row->text, at };
    *row = span_inside(*row, at + (at < row->length), 0);
    return span_trim(cell);
}

static bool is_rule(struct span line)
{
    return line.length >= 3 && span_strip(line, "-=+|: ").length == 0 &&
           (span_find(line, '-') || span_find(line, '='));
}

static bool is_aligned(struct span line)
{
    return span_search(span_trim(line), span_of("  ")) != NULL;
}

/* Names are short, fill most cells, and none is a number. Between spaces, most start with a
 * capital. */
static bool has_names(struct span line, char delimiter, bool is_underlined)
{
    size_t cells = 0, names = 0, capitals = 0;
    for (line = span_strip(line, "| "); line.length > 0; cells++) {
        const struct span name = take_cell(&line, delimiter);
        if (name.length > LONGEST_NAME || span_ends(name, ":") ||
            (name.length > 0 && !is_underlined && span_strip(name, "0123456789.-").length == 0))
            return false;
        names += name.length > 0;
        capitals += name.length > 0 && !is_small_letter(*name.text);
    }
    return names >= 2 && names * 2 > cells &&
           (delimiter != ' ' || is_underlined || capitals * 3 >= names * 2);
}

static bool is_row(const struct unit *unit, char delimiter)
{
    const struct span text = unit_text(unit);
    return unit->role == ROLE_LINE &&
           (unit->continues || is_rule(text) ||
            (delimiter == ' ' ? is_aligned(text) : span_find(text, delimiter) != NULL));
}

/* 0 if the unit heads no table. */
static char find_delimiter(struct run run, const struct unit *header, size_t lines_above)
{
    const struct span text = unit_text(header);
    if (header + FEWEST_ROWS >= run.units + run.count || is_rule(text))
        return 0;
    const bool is_underlined = is_rule(unit_text(header + 1));
    if (lines_above > MOST_TITLES && !is_underlined)
        return 0;
    for (const char *delimiter = "\t|,; "; *delimiter; delimiter++) {
        size_t rows = 0;
        while (rows <= FEWEST_ROWS && is_row(header + rows, *delimiter))
            rows++;
        if (rows > FEWEST_ROWS && has_names(text, *delimiter, is_underlined))
            return *delimiter;
    }
    return 0;
}

/* An empty row need not end a table whose cells are marked. */
static bool goes_on(struct run run, const struct unit *header, const struct unit *unit,
                    char delimiter)
{
    return is_row(unit, delimiter) &&
           (!unit->starts_paragraph ||
            (delimiter != ' ' &&
             span_count(unit_text(unit), delimiter) == span_count(unit_text(header), delimiter) &&
             !find_delimiter(run, unit, 0)));
}

void find_tables(struct run run)
{
    const struct unit *header = NULL;
    uint32_t parent = 0;
    char delimiter = 0;
    size_t lines_above = 0;
    RUN_EACH (unit, run) {
        if (unit->continues || unit->role == ROLE_BLANK)
            continue;
        lines_above = unit->starts_paragraph ? 0 : lines_above + 1;
        if (header && goes_on(run, header, unit, delimiter)) {
            const bool underlines = unit == header + 1 && is_rule(unit_text(unit));
            unit->role = underlines ? ROLE_TABLE_HEADER : ROLE_TABLE_ROW;
            unit->delimiter = delimiter;
            unit->parent = parent;
            unit->stamp = header->stamp > 0 ? unit->stamp : 0; /* then it is a column */
            /* A rule of pipes is part of the table's syntax. Any other is only drawn. */
            parent = underlines && *unit_text(unit).text == '|' ? run_index(run, unit) : parent;
        } else if (unit->role == ROLE_LINE &&
                   (delimiter = find_delimiter(run, unit, lines_above))) {
            unit->role = ROLE_TABLE_HEADER;
            header = unit;
            parent = run_index(run, unit);
        } else {
            header = NULL;
        }
    }
}
