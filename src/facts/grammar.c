#include "facts/grammar.h"

#include "facts/table.h"
#include "find/prose.h"

#define DELIMITERS "|\t,"

/* A table, as far as its header tells. */
struct opening {
    struct reader *reader;
    struct reply_table *table;
    struct fact_columns *columns;
};

static bool is_mark(const struct text_line *line)
{
    return line->text.text[0] == '#' && span_is(span_trim(line->text), FACT_TABLE_MARK);
}

static bool read_names(struct opening opening, struct span text, char delimiter)
{
    struct row *const row = &opening.reader->row;
    if (!span_search(text, span_of("itle")) && !span_search(text, span_of("ITLE")))
        return false;
    opening.table->delimiter = delimiter;
    return row_split(row, span_strip(text, "| "), (struct cell_syntax){ .delimiter = delimiter },
                     MAX_COLUMNS) &&
           columns_from_names(opening.columns, row);
}

/* Takes a line of names, and the rule under it, if they are the table's first lines. */
static bool take_names(struct opening opening)
{
    struct reply_table *const table = opening.table;
    const struct text_line *const end = opening.reader->lines.end, *line = table->first;
    while (table->form == TABLE_MARKED && line < end && line->is_fence)
        line++;
    const char *delimiter = DELIMITERS;
    while (line < end && *delimiter && !span_find(line->text, *delimiter))
        delimiter++;
    if (line == end || line->kind != HEADING_NONE || !*delimiter ||
        !read_names(opening, line->text, *delimiter))
        return false;
    const bool ruled = line + 1 < end && line_is_rule(line + 1) && *delimiter == '|';
    table->edged = span_starts(line->text, "|");
    table->first = line + 1 + ruled;
    if (table->form != TABLE_TOON && (table->edged || (ruled && table->form != TABLE_MARKED)))
        table->form = TABLE_MARKDOWN;
    return true;
}

/* A header with no names is ours by its key, unless a list follows it. */
static bool opens_with_heading(struct opening opening, const struct text_line *line)
{
    struct reply_table *const table = opening.table;
    const struct heading heading = table->heading = heading_of(line->text);
    const struct text_line *const next = line + 1 < opening.reader->lines.end ? line + 1 : NULL;
    const bool listed = next && line_is_item(next) &&
                        (!span_find(next->text, '|') ||
                         schema_property_like(&fact_schema, heading_of(next->text).key));
    table->heading.loose |= span_find(heading.key, ' ') != NULL;
    if (heading.keyed || (listed && next->kind != HEADING_NONE))
        return false;
    if (heading.kind == HEADING_TABLE)
        return read_names(opening, heading.fields, heading.delimiter);
    return heading.kind == HEADING_ARRAY && !listed && !heading.dashed &&
           heading.value.length == 0 &&
           (heading.key.length == 0 || span_is(heading.key, FACTS_KEY));
}

static bool opens_with_header(struct opening opening, const struct text_line *line)
{
    struct reply_table *const table = opening.table;
    const bool marked = is_mark(line);
    if (!marked && line->kind == HEADING_FIELD)
        return false;
    *table = table_at(opening.reader, line,
                      marked       ? TABLE_MARKED
                      : line->kind ? TABLE_TOON
                                   : TABLE_HEADLESS);
    opening.columns->count = 0;
    opening.reader->row.fault[0] = '\0';
    if (table->form == TABLE_HEADLESS) {
        table->first = line;
        return take_names(opening);
    }
    if (!marked && !opens_with_heading(opening, line))
        return false;
    struct fact_columns repeated;
    const char delimiter = table->delimiter;
    const bool unnamed = opening.columns->count == 0;
    if (row_failed(&opening.reader->row))
        return true;
    if (!take_names(
            (struct opening){ opening.reader, table, unnamed ? opening.columns : &repeated })) {
        table->delimiter = delimiter;
        opening.columns->count = unnamed ? 0 : opening.columns->count;
        opening.reader->row.fault[0] = '\0';
    }
    return true;
}

static bool is_headless_row(struct reader *reader, const struct text_line *line,
                            struct reply_table *table)
{
    if (line->kind == HEADING_FIELD && line->text.text[0] == '"' &&
        span_search(line->text, span_of("\":")))
        return false;
    bool fits = false;
    reader->row.quiet = true;
    for (const char *delimiter = DELIMITERS; *delimiter && !fits; delimiter++) {
        table->delimiter = *delimiter;
        fits = span_count(line->text, *delimiter) + 1 >= FACT_FIELDS &&
               table_fit(table, line->text, &reader->row);
    }
    reader->row.quiet = false;
    return fits;
}

/* Broken rows just above the first good one are the table's too. */
static bool opens_headless(struct fact_grammar *grammar, struct reader *reader,
                           struct reply_table *table)
{
    const struct text_line *line = reader->at;
    if (line->text.length < sizeof "T|S|web||1" - 1)
        return false;
    grammar->rows.columns = usual_columns();
    *table = table_at(reader, line, TABLE_HEADLESS);
    table->width = FACT_FIELDS;
    table->fit = fit_fact;
    table->context = &grammar->rows;
    if (!is_headless_row(reader, line, table))
        return false;
    while (line > reader->unclaimed && !line->after_blank && table->delimiter != ',' &&
           span_find(line[-1].text, table->delimiter) && !text_ends_sentence(line[-1].text))
        line--;
    reader->found.first = table->head = table->first = line;
    return true;
}

static const struct text_line *next_header(struct fact_grammar *grammar, struct reader *reader,
                                           const struct text_line *line)
{
    struct reply_table table;
    struct fact_columns columns;
    if (grammar->next_header && grammar->next_header >= line)
        return grammar->next_header;
    for (; line < reader->lines.end; line++) {
        const bool ruled = line->after_blank && line + 1 < reader->lines.end &&
                           line_is_rule(line + 1) && span_find(line[1].text, '|');
        if (ruled || line->kind == HEADING_TABLE ||
            (line->kind != HEADING_NONE && span_starts(line->text, FACTS_KEY) &&
             !text_is_pipe_row(line->text) &&
             byte_is_among(line->text.text[strlen(FACTS_KEY)], "[:")) ||
            (line->text.length >= sizeof "title,summary" &&
             opens_with_header((struct opening){ reader, &table, &columns }, line)))
            break;
    }
    return grammar->next_header = line;
}

static void note_columns(struct reader *reader, const struct reply_table *table,
                         const struct fact_columns *columns)
{
    const bool named = columns->names[0].text;
    if (named && !columns_are_exact(columns))
        reader_note(reader, NOTE_MENDED, table->head,
                    "the columns differ in name, order or number");
    if (table->form == TABLE_HEADLESS)
        reader_note(reader, NOTE_MENDED, table->head,
                    named ? "the header is only names" : "the header is missing");
    else if (table->form == TABLE_TOON && table->first > table->head + 1)
        reader_note(reader, NOTE_MENDED, table->head + 1,
                    "the column names stand under the header");
    else if (!named && table->form == TABLE_TOON && table->heading.count > 0)
        reader_note(reader, NOTE_MENDED, table->head, "the header has no column names");
}

/* Other columns are kept if their names are identifiers. */
static struct node name_columns(struct tree *tree, const struct fact_columns *columns)
{
    struct node names = node_of(TOON_OBJECT);
    for (size_t i = 0; i < columns->count; i++) {
        const struct span name = columns->field[i] == FACT_FIELDS
                                     ? columns->names[i]
                                     : span_of(fact_field_names[columns->field[i]]);
        tree_append(tree, &names,
                    node_named(is_identifier(name.text, name.length) ? tree_name(tree, name) : NULL,
                               node_of(TOON_NULL)));
    }
    return names;
}

bool open_fact_table(void *context, struct reader *reader, struct reply_table *table)
{
    struct fact_grammar *const grammar = context;
    struct fact_columns *const columns = &grammar->rows.columns;
    if (reader->at->text.length < sizeof "[]:" - 1)
        return false;
    if (opens_with_header((struct opening){ reader, table, columns }, reader->at)) {
        if (row_failed(&reader->row))
            reader_fail(reader, table->head, "%s", reader->row.fault);
    } else if (!opens_headless(grammar, reader, table)) {
        return false;
    }
    *columns = columns->count > 0 ? *columns : usual_columns();
    grammar->rows.more.error = reader->tree->error;
    table->limit =
        next_header(grammar, reader, table->first > reader->at ? table->first : reader->at + 1);
    table->columns = name_columns(reader->tree, columns);
    table->width = columns->count;
    table->fit = fit_fact;
    table->read_cells = gather_fact;
    table->context = &grammar->rows;
    note_columns(reader, table, columns);
    return true;
}

void fact_grammar_free(struct fact_grammar *grammar)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        buffer_free(grammar->rows.texts + i);
    row_free(&grammar->rows.more);
}
