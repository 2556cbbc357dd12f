#include "tree/cjson/item.h"

#include "base/escape.h"
#include "json/writer.h"
#include "tree/cjson/doubles.h"

static char *copy_text(const char *text, size_t length)
{
    size_t size = length + 1;
    for (size_t i = 0; i < length; i++)
        size += text[i] == '\0';
    char *const copy = cJSON_malloc(size);
    if (!copy)
        return NULL;
    copy[size - 1] = '\0';
    if (size == length + 1)
        return memcpy(copy, text, length);
    for (char *to = copy; length > 0; length--, text++) {
        if (*text == '\0')
            *to++ = KEY_NUL[0];
        *to++ = (char)(*text == '\0' ? KEY_NUL[1] : *text);
    }
    return copy;
}

bool cjson_append_key(struct buffer *text, const char *name)
{
    for (const char *nul; (nul = strstr(name, KEY_NUL)); name = nul + strlen(KEY_NUL))
        if (!buffer_append(text, name, (size_t)(nul - name)) || !buffer_append(text, "", 1))
            return false;
    return buffer_append(text, name, strlen(name));
}

static cJSON *create_text(int type, const char *text, size_t length)
{
    cJSON *const node = cJSON_CreateNull();
    if (!node)
        return NULL;
    node->type = type;
    node->valuestring = copy_text(text, length);
    if (node->valuestring)
        return node;
    cJSON_Delete(node);
    return NULL;
}

static cJSON *create_string(struct event string, struct buffer *scratch, struct toon_error *error)
{
    if (!escape_resolve(&string, scratch, error))
        return NULL;
    if (!memchr(string.text, '\0', string.length))
        return create_text(cJSON_String, string.text, string.length);
    struct buffer json = { 0 };
    struct json_writer writer;
    if (json_writer_open(&writer, buffer_sink(&json), TOON_JSON_COMPACT, error))
        writer.consumer.take(&writer, NULL, string);
    cJSON *const node =
        json_writer_close(&writer) ? create_text(cJSON_Raw, json.bytes, json.length) : NULL;
    buffer_free(&json);
    return node;
}

static cJSON *create_value(struct event event, struct buffer *scratch, struct toon_error *error)
{
    double value;
    switch (event.type) {
    case TOON_STRING:
        return create_string(event, scratch, error);
    case TOON_NUMBER:
        if (double_from_text(event.text, event.length, &value))
            return cJSON_CreateNumber(value);
        return create_text(cJSON_Raw, event.text, event.length);
    case TOON_OBJECT:
        return cJSON_CreateObject();
    case TOON_ARRAY:
        return cJSON_CreateArray();
    case TOON_NULL:
        return cJSON_CreateNull();
    default:
        return cJSON_CreateBool(event.type == TOON_TRUE);
    }
}

cJSON *cjson_create(struct event event, const char *name, size_t name_length,
                    struct buffer *scratch, struct toon_error *error)
{
    cJSON *const node = create_value(event, scratch, error);
    if (node && (!name || (node->string = copy_text(name, name_length))))
        return node;
    cJSON_Delete(node);
    error_memory(error);
    return NULL;
}
