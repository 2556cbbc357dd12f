/* Records in TOON's list form. The decoder reads each item alone, so one fault costs one item. */
#include "base/source.h"
#include "reply/records.h"
#include "reply/rewrite.h"
#include "reply/values.h"
#include "tree/tree.h"

/* The item is read as an object, so its first field moves into line with the others. */
static cJSON *decode_item(const struct reply *reply, struct reply_line *first,
                          const struct reply_line *end, struct row *row)
{
    first->text = span_trim(span_inside(first->text, first->text.length > 1, 0));
    first->indent = first + 1 < end ? UINT32_MAX : 0;
    for (const struct reply_line *line = first + 1; line < end; line++)
        if (line->indent < first->indent && line->text.text[0] != '#')
            first->indent = line->indent;
    struct reply part = *reply;
    part.error = &row->fault;
    struct block block = { first, end, first->number, .indent = 0 };
    struct buffer toon = { 0 };
    cJSON *item = NULL;
    if (block_rewrite(&part, &block, &toon)) {
        struct memory_source memory = { toon.bytes, toon.length, 0 };
        const struct toon_decode_options options = { .indent = block.indent };
        item = tree_read_toon(source_from_memory(&memory), &options, TREE_NUMBERS_AS_TEXT,
                              &row->fault);
    }
    buffer_free(&toon);
    return item;
}

/* Gives the member its rule's name, and its text the rule's type. */
static bool type_member(cJSON *item, cJSON *member, const struct reply_column *rule,
                        struct row *row)
{
    if (!member->valuestring || (cJSON_IsRaw(member) && member->valuestring[0] == '"') ||
        (strcmp(member->string, rule->name) != 0 &&
         cJSON_GetObjectItemCaseSensitive(item, rule->name)))
        return true;
    cJSON *const value = value_of(row, rule->kind, span_of(member->valuestring), ",");
    if (!cJSON_AddItemToObjectCS(item, rule->name, value))
        return false;
    cJSON_Delete(cJSON_DetachItemViaPointer(item, member));
    return true;
}

static bool type_members(cJSON *item, const struct reply_rules *rules, struct row *row)
{
    int count = cJSON_GetArraySize(item);
    if (!cJSON_IsObject(item) || count > MAX_COLUMNS)
        return row_fail(row, "it is not an object of at most %d fields", MAX_COLUMNS);
    for (cJSON *member = item->child, *next; count-- > 0; member = next) {
        const struct reply_column *const rule = rule_named(rules, span_of(member->string));
        next = member->next;
        if (rule && cJSON_IsArray(member) && !cJSON_GetObjectItemCaseSensitive(item, rule->name))
            cJSON_AddItemToObjectCS(item, rule->name, cJSON_DetachItemViaPointer(item, member));
        else if (rule && !type_member(item, member, rule, row))
            return false;
    }
    return true;
}

static bool is_cut(const struct reply_table *table, const struct reply_line *last, size_t items)
{
    const struct span value = heading_of(last).value;
    return last->unended && (items < table->heading.count || span_is(value, "0"));
}

void records_from_items(const struct reply *reply, const struct reply_table *table, struct row *row,
                        cJSON *records)
{
    const struct reply_rules *const rules = table->columns->rules;
    const uint32_t indent = table->first->indent;
    size_t items = 0;
    row->syntax.quotes = true;
    for (const struct reply_line *first = table->first, *end;
         first < table->end && !error_failed(reply->error); first = end) {
        for (end = first + 1; end < table->end && !(line_is_item(end) && end->indent <= indent);)
            end++;
        row->fault.status = TOON_OK;
        row->repairs = 0;
        cJSON *item = NULL;
        if (is_cut(table, end - 1, ++items))
            row_fail(row, "the reply stops inside it");
        else
            item = decode_item(reply, reply->lines + (first - reply->lines), end, row);
        if (item && !type_members(item, rules, row)) {
            cJSON_Delete(item);
            item = NULL;
        }
        record_finish(reply, first, rules, row, item, records);
    }
    heading_note(reply, table->head, &table->heading, items);
}
