#include "pack/values.h"

#include "base/escape.h"

struct copy {
    struct buffer *text;
    struct toon_error *error;
};

static bool copy_string(void *context, const struct key *key, struct token token)
{
    const struct copy *const copy = context;
    (void)key;
    if (token.spelling == SPELLING_ESCAPED)
        return escape_resolve(&token, copy->text, copy->error);
    return buffer_append(copy->text, token.text, token.length) || error_memory(copy->error);
}

bool value_string(const cJSON *string, struct buffer *text, struct toon_error *error)
{
    text->length = 0;
    if (string->type & cJSON_Raw)
        return tree_walk(string, (struct consumer){ copy_string, &(struct copy){ text, error } },
                         error);
    return buffer_append(text, string->valuestring, strlen(string->valuestring)) ||
           error_memory(error);
}

bool values_are_same(const cJSON *a, const cJSON *b)
{
    const bool object = cJSON_IsObject(a);
    if ((uint8_t)a->type != (uint8_t)b->type ||
        (a->valuestring && strcmp(a->valuestring, b->valuestring) != 0))
        return false;
    for (a = a->child, b = b->child; a && b; a = a->next, b = b->next)
        if ((object && strcmp(a->string, b->string) != 0) || !values_are_same(a, b))
            return false;
    return !a && !b;
}

void value_replace(cJSON *node, cJSON *other)
{
    const cJSON old = *node;
    node->type = other->type;
    node->child = other->child;
    node->valuestring = other->valuestring;
    other->type = old.type;
    other->child = old.child;
    other->valuestring = old.valuestring;
    cJSON_Delete(other);
}

cJSON *value_attach(cJSON *parent, const char *key, cJSON *node, struct toon_error *error)
{
    if (key ? cJSON_AddItemToObject(parent, key, node) : cJSON_AddItemToArray(parent, node))
        return node;
    cJSON_Delete(node);
    error_memory(error);
    return NULL;
}

bool value_lend(cJSON *parent, const char *key, const cJSON *node, struct toon_error *error)
{
    cJSON *const reference = cJSON_CreateNull();
    if (!reference)
        return error_memory(error);
    reference->type = node->type | cJSON_IsReference;
    reference->child = node->child;
    reference->valuestring = node->valuestring;
    return key ? cJSON_AddItemToObjectCS(parent, key, reference)
               : cJSON_AddItemToArray(parent, reference);
}
