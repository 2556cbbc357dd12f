#include "reply/records.h"

#include "reply/values.h"

/* The cells of one record, gathered from its row and the lines that continue it. */
struct gathering {
    const struct reply_table *table;
    struct buffer texts[MAX_COLUMNS];
    struct row more; /* a line that may continue the row */
};

static struct span text_of(const struct gathering *gathering, size_t column)
{
    return (struct span){ gathering->texts[column].bytes, gathering->texts[column].length };
}

static enum column_kind kind_of(const struct record_columns *columns, size_t column)
{
    return columns->rule[column] ? columns->rule[column]->kind : COLUMN_LABEL;
}

static struct span without_emphasis(struct row *row, struct span text, enum column_kind kind)
{
    const struct span inner = text_strip(text, kind == COLUMN_ANCHOR ? "*`" : "*");
    const size_t before = (size_t)(inner.text - text.text);
    if (before == 0 || text.length != inner.length + 2 * before || span_find(inner, '*') ||
        (before != 2 && kind != COLUMN_ANCHOR))
        return text;
    row->repairs |= REPAIR_EMPHASIS;
    return inner;
}

static bool gather_cell(struct gathering *gathering, struct row *row, size_t cell, size_t column)
{
    const struct reply_table *const table = gathering->table;
    const enum column_kind kind = kind_of(table->columns, column);
    struct buffer *const text = gathering->texts + column;
    struct span value;
    if (!row_value(row, cell, &value))
        return false;
    if (table->form == TABLE_TOON && row->cells[cell].form == CELL_BARE && span_is(value, "null"))
        value.length = 0;
    if (table->form == TABLE_MARKDOWN)
        value = without_emphasis(row, value, kind);
    if (kind == COLUMN_FRACTION && row->cells[cell].form == CELL_QUOTED)
        row->repairs |= REPAIR_FRACTION;
    const bool joins = text->length > 0 && value.length > 0;
    return (buffer_append(text, kind == COLUMN_LIST ? "," : " ", joins) &&
            buffer_append(text, value.text, value.length)) ||
           error_memory(row->error);
}

static bool is_empty_at(const struct row *row, size_t column)
{
    return column >= row->count || span_trim(row->cells[column].raw).length == 0;
}

/* Whether the line just split continues the row that starts on `start`. */
static bool continues(const struct gathering *gathering, const struct reply_line *start,
                      const struct reply_line *line)
{
    const struct reply_table *const table = gathering->table;
    const struct row *const more = &gathering->more;
    if (more->count == 1)
        return table->form != TABLE_TOON && !line->after_blank && line->indent > start->indent;
    const bool whole = more->count == table->width ||
                       (more->count < table->width && is_empty_at(more, 0) && !line->unended);
    return whole && (table->form != TABLE_TOON || row_spacing(more, 1 < more->count - 1) != 0) &&
           is_empty_at(more, column_of_kind(table->columns, COLUMN_ANCHOR)) &&
           is_empty_at(more, column_of_kind(table->columns, COLUMN_FRACTION));
}

/* A broken line may hold the rest of the row above, if it hangs under it or the cells are padded.
 */
static bool may_be_lost_part(struct gathering *gathering, const struct reply_line *start,
                             const struct reply_line *line)
{
    const struct reply_table *const table = gathering->table;
    struct row *const more = &gathering->more;
    if (table->form == TABLE_TOON)
        return more->count == 1 && !line->after_blank && line->indent > line[-1].indent;
    if (line->after_blank || (more->count == 1 && !line->unended))
        return false;
    const size_t fraction = column_of_kind(table->columns, COLUMN_FRACTION);
    if (more->count >= table->width && !is_empty_at(more, fraction + more->count - table->width))
        return false;
    if (is_empty_at(more, 0) || (line->indent > start->indent && more->count < table->width))
        return more->count > 1;
    bool padded = false;
    for (const char *at = line[-1].text.text + 2; at < span_end(line[-1].text); at++)
        padded |= at[0] == '|' && at[-1] == ' ' && at[-2] == ' ';
    const char first = span_trim(more->cells->raw).text[0];
    return padded && more->count != table->width &&
           ((first >= 'a' && first <= 'z') ||
            !text_ends_sentence(text_of(gathering, column_of_kind(table->columns, COLUMN_PROSE))));
}

/* A faulty row takes its continuations with it. */
static void gather_continuations(const struct reply *reply, struct gathering *gathering,
                                 struct row_cursor *cursor, struct row *row)
{
    const struct reply_table *const table = gathering->table;
    struct row *const more = &gathering->more;
    const size_t prose = column_of_kind(table->columns, COLUMN_PROSE);
    for (; cursor->next < reply->end && !cursor->next->is_fence; cursor->next++) {
        if (!table_split(table, cursor->next->text, more))
            return;
        if (cursor->next >= table->end || !continues(gathering, cursor->line, cursor->next)) {
            if (!error_failed(&row->fault) &&
                may_be_lost_part(gathering, cursor->line, cursor->next))
                row_fail(row, "line %u is broken, and may be the rest of it", cursor->next->number);
            return;
        }
        for (size_t i = 0; i < more->count; i++)
            if (!gather_cell(gathering, more, i, more->count == 1 ? prose : i))
                row_fail(row, "%s", more->fault.reason);
        row->repairs |= more->repairs | (table->form == TABLE_TOON ? REPAIR_JOINED : 0);
    }
}

bool fraction_may_go_on(struct span text)
{
    const char *const point = span_find(text, '.');
    return !span_ends(text, "%") && (!point || span_end(text) - point <= 2);
}

static bool is_cut(const struct reply_table *table, const struct row_cursor *cursor,
                   const struct row *row)
{
    const struct span last = span_trim(row->cells[row->count - 1].raw);
    if (kind_of(table->columns, row->count - 1) != COLUMN_FRACTION)
        return table_row_seems_cut(table, cursor, row);
    if (cursor->next[-1].unended && span_is(last, "0") && !span_ends(cursor->next[-1].text, "|"))
        return true;
    return table_row_seems_cut(table, cursor, row) && fraction_may_go_on(last);
}

static cJSON *build_record(const struct gathering *gathering, struct row *row)
{
    const struct record_columns *const columns = gathering->table->columns;
    cJSON *const record = cJSON_CreateObject();
    row->syntax.quotes = gathering->table->form != TABLE_MARKED; /* for the items of a list */
    for (size_t i = 0; record && i < columns->count; i++) {
        char name[MAX_NAME_BYTES + 1];
        const struct span given =
            columns->rule[i] ? span_of(columns->rule[i]->name) : columns->names[i];
        if (!is_identifier(given.text, given.length))
            continue;
        snprintf(name, sizeof name, "%.*s", (int)given.length, given.text);
        char separators[] = { ',', '\0', '\0' };
        if (row->cells[i].form == CELL_ITEMS)
            separators[1] = row->syntax.delimiter;
        cJSON *const value = value_of(row, kind_of(columns, i), text_of(gathering, i), separators);
        if (!cJSON_AddItemToObject(record, name, value)) {
            cJSON_Delete(value);
            cJSON_Delete(record);
            return NULL;
        }
    }
    return record;
}

static bool is_template(const struct reply_rules *rules, const cJSON *record)
{
    for (size_t i = 0; i < rules->column_count; i++) {
        const struct reply_column *const rule = rules->columns + i;
        const char *const text =
            cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(record, rule->name));
        if (rule->kind <= COLUMN_PROSE && !(text && is_placeholder(span_of(text), rule->name)))
            return false;
    }
    return true;
}

void record_finish(const struct reply *reply, const struct reply_line *line,
                   const struct reply_rules *rules, struct row *row, cJSON *record, cJSON *records)
{
    if (record && is_template(rules, record)) {
        row_fail(row, "it is the prompt's template");
    } else if (record && rules->check(record, &row->fault)) {
        row_note_repairs(row, reply, line);
        cJSON_AddItemToArray(records, record);
        return;
    }
    cJSON_Delete(record);
    if (!error_failed(&row->fault) || row->fault.status == TOON_ENOMEM)
        error_memory(reply->error);
    reply_drop(reply, line, row->fault.reason);
}

void records_from_rows(const struct reply *reply, const struct reply_table *table, struct row *row,
                       cJSON *records)
{
    struct gathering gathering = { table, .more.error = reply->error };
    struct row_cursor cursor = { .next = table->first };
    while (table_next_row(reply, table, &cursor, row)) {
        for (size_t i = 0; i < table->width; i++) {
            gathering.texts[i].length = 0;
            if (!error_failed(&row->fault) && !error_failed(reply->error))
                gather_cell(&gathering, row, i, i);
        }
        if (!error_failed(&row->fault) && is_cut(table, &cursor, row))
            row_fail(row, "the reply stops inside it");
        gather_continuations(reply, &gathering, &cursor, row);
        const bool read = !error_failed(&row->fault) && !error_failed(reply->error);
        record_finish(reply, cursor.line, table->columns->rules, row,
                      read ? build_record(&gathering, row) : NULL, records);
    }
    if (table->form == TABLE_TOON)
        table_note_layout(reply, table, &cursor);
    for (size_t i = 0; i < table->width; i++)
        buffer_free(gathering.texts + i);
    buffer_free(&cursor.joined);
    row_free(&gathering.more);
}
