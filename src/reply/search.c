/* Choosing, among all that a reply holds, the table that has the rules' columns. */
#include "reply/records.h"

/* It points into itself, so it is never copied. */
struct candidate {
    struct reply_table table;
    struct record_columns columns;
    const struct reply_line *start; /* the first line that is part of it */
    bool listed;                    /* items, not rows */
};

struct search {
    const struct reply *reply;
    const struct reply_rules *rules;
    struct row row;
    struct candidate found;
    const struct reply_line *foreign; /* the last header of other columns, */
    struct toon_error mismatch;       /* and what is wrong with them */
};

static void begin(struct search *search, const struct reply_line *line, enum table_form form)
{
    struct candidate *const found = &search->found;
    found->columns = columns_by_rules(search->rules);
    found->start = line;
    found->listed = false;
    found->table = (struct reply_table){ .form = form,
                                         .head = line,
                                         .first = line + 1,
                                         .width = found->columns.count,
                                         .delimiter = '|',
                                         .fit = typed_fit,
                                         .columns = &found->columns };
}

static bool is_mark(const struct search *search, const struct reply_line *line)
{
    return span_is(span_trim(line->text), search->rules->mark);
}

static bool is_rule_line(const struct search *search, const struct reply_line *line)
{
    return line < search->reply->end && span_find(line->text, '-') &&
           text_strip(line->text, "|-+: \t").length == 0;
}

static bool read_names(struct search *search, struct span text, char delimiter)
{
    struct candidate *const found = &search->found;
    const struct cell_syntax syntax = { .delimiter = delimiter };
    if (!row_split(&search->row, text, syntax, MAX_COLUMNS) ||
        !columns_from_names(&found->columns, search->rules, &search->row))
        return false;
    found->table.width = found->columns.count;
    found->table.delimiter = delimiter;
    return true;
}

static bool is_line_of_names(struct search *search, const struct reply_line *line)
{
    for (const char *delimiter = "|\t,"; *delimiter; delimiter++)
        if (span_find(line->text, *delimiter))
            return read_names(search, text_strip(line->text, "| "), *delimiter);
    return false;
}

static bool refuse_columns(struct search *search, const struct reply_line *line)
{
    if (!search->foreign) {
        search->foreign = line;
        search->mismatch = search->row.fault;
    }
    return false;
}

static bool opens_with_names(struct search *search, const struct reply_line *line)
{
    struct reply_table *const table = &search->found.table;
    const bool ruled = is_rule_line(search, line + 1) && span_find(line->text, '|');
    if (!is_line_of_names(search, line))
        return ruled && span_find(line[1].text, '|') && refuse_columns(search, line);
    const struct reply_line *above = line;
    while (above > search->reply->lines && (--above)->is_fence)
        continue;
    table->edged = span_starts(line->text, "|");
    table->first += ruled;
    table->form = ruled || table->edged ? TABLE_MARKDOWN : TABLE_HEADLESS;
    if (is_mark(search, above)) {
        search->found.start = above;
        table->form = table->edged ? TABLE_MARKDOWN : TABLE_MARKED;
    }
    return true;
}

static bool opens_with_heading(struct search *search, const struct heading *heading)
{
    struct candidate *const found = &search->found;
    const struct reply_line *const line = found->table.head, *const next = line + 1;
    found->table.heading = *heading;
    if (heading->kind == HEADING_TABLE)
        return read_names(search, text_strip(heading->fields, "| "), heading->delimiter) ||
               refuse_columns(search, line);
    const bool ours = span_is(heading->key, search->rules->key) || heading->key.length == 0;
    if (span_is(heading->value, "[]"))
        found->table.heading.counted = true;
    else if (heading->value.length > 0)
        return false;
    if (next < search->reply->end && line_is_item(next))
        found->listed = rule_named(search->rules, heading_of(next).key) ||
                        (ours && heading->kind == HEADING_ARRAY && !span_find(next->text, '|'));
    return found->listed || (ours && (heading->kind == HEADING_ARRAY || heading->value.length > 0));
}

/* Whether a table of ours starts on this line, which is then in search->found. */
static bool opens_table(struct search *search, const struct reply_line *line)
{
    const struct heading heading = heading_of(line);
    begin(search, line, is_mark(search, line) ? TABLE_MARKED : TABLE_TOON);
    if (is_mark(search, line))
        return true;
    if (span_is(line->text, "[]"))
        return search->found.table.heading.counted = true;
    return heading.kind == HEADING_NONE ? opens_with_names(search, line)
                                        : !heading.dashed && opens_with_heading(search, &heading);
}

static void survey_items(struct reply_table *table, const struct reply_line *limit)
{
    const uint32_t indent = table->first->indent;
    for (table->end = table->first; table->end < limit && !table->end->is_fence; table->end++) {
        const struct reply_line *const line = table->end;
        const bool item = line_is_item(line) && line->indent == indent;
        if (!item && line->indent <= indent && line->text.text[0] != '#')
            break;
        table->row_lines += item;
    }
}

static void survey(struct search *search, const struct reply_line *limit)
{
    struct reply_table *const table = &search->found.table;
    if (search->found.listed)
        survey_items(table, limit);
    else
        table_survey(table, limit, &search->row);
}

/* The line of names that a model may repeat under a TOON header is part of that header. */
static bool repeats_header(const struct search *search, const struct reply_line *line)
{
    return line > search->reply->lines && search->found.table.form != TABLE_TOON &&
           heading_of(line - 1).kind == HEADING_TABLE;
}

/* A table under the rules' key beats one under another, and rows or a count beat a bare header,
 * which may be only a mention of the format. Among equals the last wins. */
static unsigned rank(const struct search *search)
{
    const struct reply_table *const table = &search->found.table;
    const struct span key = table->heading.key;
    const bool filled = table->row_lines > 0 || (table->heading.counted && table->heading.key.text);
    return 1U + (filled ? 2U : 0U) + (key.length == 0 || span_is(key, search->rules->key));
}

static void open_and_survey(struct search *search, const struct reply_line *line,
                            const struct reply_line *limit)
{
    const struct reply_line *const next = line + 1;
    const bool repeated = next < limit && opens_table(search, next) && repeats_header(search, next);
    const struct reply_line *const after_names = search->found.table.first;
    opens_table(search, line);
    if (repeated)
        search->found.table.first = after_names;
    survey(search, limit);
}

static bool find_headed(struct search *search)
{
    const struct reply *const reply = search->reply;
    const struct reply_line *best = NULL, *best_limit = NULL, *limit = reply->end;
    unsigned best_rank = 0;
    for (const struct reply_line *line = reply->end; line > reply->lines;) {
        if (!opens_table(search, --line)) {
            limit = line == search->foreign && line->after_blank ? line : limit;
            continue;
        }
        if (repeats_header(search, line))
            continue;
        open_and_survey(search, line, limit);
        if (rank(search) > best_rank) {
            best_rank = rank(search);
            best = line;
            best_limit = limit;
        }
        limit = line;
    }
    if (best)
        open_and_survey(search, best, best_limit);
    return best;
}

static bool is_headless_row(struct search *search, const struct reply_line *line)
{
    struct reply_table *const table = &search->found.table;
    begin(search, line, TABLE_HEADLESS);
    if (line_opens_json(line) || span_starts(heading_of(line).key, "\""))
        return false;
    for (const char *delimiter = "|\t,"; *delimiter; delimiter++) {
        table->delimiter = *delimiter;
        if (span_find(line->text, *delimiter) && table_fit(table, line->text, &search->row))
            return true;
    }
    return false;
}

/* Opens the rows around `line`, which is one, reaching back no further than `earliest`. */
static void open_headless(struct search *search, const struct reply_line *line,
                          const struct reply_line *earliest)
{
    struct reply_table *const table = &search->found.table;
    is_headless_row(search, line);
    while (line > earliest && !line->after_blank && table->delimiter != ',' &&
           span_find(line[-1].text, table->delimiter) && !text_ends_sentence(line[-1].text))
        line--;
    search->found.start = table->head = table->first = line;
    survey(search, search->reply->end);
}

static bool find_headless(struct search *search)
{
    const struct reply *const reply = search->reply;
    const struct reply_line *last = NULL, *earliest = NULL, *free_from = reply->lines;
    for (const struct reply_line *line = reply->lines; line < reply->end; line++) {
        if (line < free_from || !is_headless_row(search, line))
            continue;
        open_headless(search, last = line, earliest = free_from);
        free_from = search->found.table.end > line ? search->found.table.end : line + 1;
    }
    if (last)
        open_headless(search, last, earliest);
    return last;
}

static void note_columns(const struct search *search)
{
    const struct candidate *const found = &search->found;
    const struct reply_table *const table = &found->table;
    const bool named = found->columns.names[0].text;
    if (named && !columns_are_exact(&found->columns))
        reply_note(search->reply, table->head, "the columns differ in name, order or number");
    if (table->form == TABLE_HEADLESS)
        reply_note(search->reply, table->head,
                   named ? "the header is only names" : "the header is missing");
    else if (!named && table->form == TABLE_TOON && !found->listed && table->row_lines > 0)
        reply_note(search->reply, table->head, "the header has no column names");
    if (table->first > table->head + (table->form == TABLE_TOON || !named ? 1 : 2))
        reply_note(search->reply, table->head + 1, "other text between the header and the rows");
}

/* A header alone is an empty table, unless it promises rows or the answer follows as JSON. */
static bool is_empty_table(const struct search *search)
{
    const struct reply_table *const table = &search->found.table;
    bool followed = false;
    for (const struct reply_line *line = search->reply->lines; line < search->reply->end; line++) {
        if (line_opens_json(line))
            return reply_refuse_tableless(search->reply);
        followed |= line > table->head && !line->is_fence && !is_rule_line(search, line);
    }
    const bool ruled = table->form != TABLE_TOON && search->found.columns.names[0].text;
    return table->row_lines == 0 && table->heading.count == 0 &&
           (table->heading.counted || ruled || !followed);
}

/* A row that prose parts from the table may be an addition, a correction or a counter-example. */
static void drop_strays(struct search *search, const struct reply_line *line)
{
    for (; line < search->reply->end; line++)
        if (is_headless_row(search, line))
            reply_drop(search->reply, line, "it stands apart from the table");
}

static void read_found(struct search *search, cJSON *records)
{
    const struct reply *const reply = search->reply;
    const struct reply_table *const table = &search->found.table;
    if (table->row_lines == 0 && !is_empty_table(search)) {
        reply_refuse(reply, table->head, "the table has no usable row");
        return;
    }
    reply_note_before(reply, search->found.start);
    note_columns(search);
    if (search->found.listed)
        records_from_items(reply, table, &search->row, records);
    else
        records_from_rows(reply, table, &search->row, records);
    reply_note_after(reply, table->end);
    if (table->row_lines > 0 && !records->child)
        reply_refuse(reply, table->head, "the table has no usable row");
    else
        drop_strays(search, table->end);
}

static void read_records(const struct reply *reply, const struct reply_rules *rules, cJSON *records)
{
    struct search search = { reply, rules, .row.error = reply->error };
    if (find_headed(&search) || (!search.foreign && find_headless(&search)))
        read_found(&search, records);
    else if (search.foreign)
        reply_refuse(reply, search.foreign, "%s", search.mismatch.reason);
    else if (reply->lines < reply->end || reply->first_thought > 0)
        reply_refuse_tableless(reply);
    row_free(&search.row);
}

cJSON *reply_read_records(struct toon_source source, const struct reply_rules *rules,
                          struct reply_listener listener, struct toon_error *error)
{
    struct reply reply;
    cJSON *const records = cJSON_CreateArray();
    if (!records)
        error_memory(error);
    if (reply_open(&reply, source, listener, error) && records)
        read_records(&reply, rules, records);
    reply_close(&reply);
    if (!error_failed(error))
        return records;
    cJSON_Delete(records);
    return NULL;
}
