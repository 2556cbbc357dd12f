#include "pack/prose.h"

#include "base/error.h"

struct prose {
    struct buffer *text;
    struct buffer line;
    bool follows_record;
    struct toon_error *error;
};

static void add_line(struct prose *prose, const cJSON *value)
{
    struct buffer *const line = &prose->line;
    line->length = 0;
    if (!value || cJSON_IsNull(value) || error_failed(prose->error) ||
        !(value_is_string(value)
              ? value_string(value, line, prose->error)
              : tree_write_json(value, buffer_sink(line), TOON_JSON_COMPACT, prose->error)))
        return;
    while (line->length > 0 && line->bytes[line->length - 1] == '\n')
        line->length--;
    if (line->length == 0)
        return;
    if (!buffer_append(prose->text, "\n", prose->follows_record) ||
        !buffer_append(prose->text, line->bytes, line->length) ||
        !buffer_append(prose->text, "\n", 1))
        error_memory(prose->error);
    prose->follows_record = false;
}

static void add_fields(struct prose *prose, const cJSON *record)
{
    const cJSON *const url = cJSON_GetObjectItemCaseSensitive(record, "url");
    const cJSON *content = cJSON_GetObjectItemCaseSensitive(record, "content");
    content = content ? content : cJSON_GetObjectItemCaseSensitive(record, "snippet");
    if (content && url) {
        add_line(prose, cJSON_GetObjectItemCaseSensitive(record, "title"));
        add_line(prose, url);
    }
    add_line(prose, content);
    for (const cJSON *field = record->child; field && !content; field = field->next)
        add_line(prose, field);
}

bool prose_write(const cJSON *records, struct buffer *text, struct toon_error *error)
{
    struct prose prose = { .text = text, .error = error };
    for (const cJSON *record = records->child; record; record = record->next) {
        prose.follows_record = text->length > 0;
        if (cJSON_IsObject(record))
            add_fields(&prose, record);
        else
            add_line(&prose, record);
    }
    buffer_free(&prose.line);
    return !error_failed(error) && (buffer_append(text, "", 0) || error_memory(error));
}
