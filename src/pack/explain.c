#include "pack/explain.h"

#include <string.h>

#include "base/error.h"
#include "base/keys.h"

enum { MOST_FINDINGS = 10, PATH_SIZE = 128 };

struct explainer {
    const struct toon_listener *listener;
    struct toon_error *error;
    struct key_memory keys;
    size_t findings;
    char array[PATH_SIZE];
    size_t record; /* from 1 */
};

static void extend(char path[PATH_SIZE], const char *key)
{
    const size_t used = strlen(path);
    const int length = error_quotable(key, strlen(key));
    if (used + (size_t)length + 2 < PATH_SIZE / 2)
        snprintf(path + used, PATH_SIZE - used, ".%.*s", length, key);
    else if (used < 3 || strcmp(path + used - 3, "...") != 0)
        snprintf(path + used, PATH_SIZE - used, "...");
}

static bool tell(struct explainer *explainer, const char *fault, const cJSON *field)
{
    struct toon_error finding = { .status = TOON_OK };
    const char *const name = field ? field->string : "";
    error_set(&finding, TOON_OK, "%s is not a plain table: record %zu %s%s%.*s%s",
              explainer->array[0] ? explainer->array : "the root", explainer->record, fault,
              field ? " '" : "", error_quotable(name, strlen(name)), name, field ? "'" : "");
    listener_notify(explainer->listener, &finding);
    explainer->findings++;
    return false;
}

/* Whether an object has the shape of the first record's, and that shape is a row's. */
static bool conforms(struct explainer *explainer, const cJSON *object, const cJSON *model,
                     size_t depth)
{
    struct key_set *const keys = key_memory_enter(&explainer->keys, depth, 0);
    if (!keys)
        return error_memory(explainer->error);
    for (const cJSON *field = model->child; field; field = field->next) {
        struct key *const key = key_set_add(keys, field->string, strlen(field->string));
        if (!key)
            return error_memory(explainer->error);
        memcpy(&key->value, &field, sizeof(cJSON *));
    }
    for (const cJSON *field = object->child; field; field = field->next) {
        struct key *const key = key_set_find(keys, field->string, strlen(field->string));
        if (!key)
            return tell(explainer, "has what the first lacks:", field);
        const cJSON *first;
        memcpy(&first, &key->value, sizeof(cJSON *));
        key->value = 0;
        if (cJSON_IsArray(field))
            return tell(explainer, "has an array in", field);
        if (cJSON_IsObject(field) != cJSON_IsObject(first))
            return tell(explainer, "differs from the first in whether there is an object in",
                        field);
        if (cJSON_IsObject(field) && !field->child)
            return tell(explainer, "has an empty object in", field);
        if (field->child && !conforms(explainer, field, first, depth + 1))
            return false;
    }
    const struct key *key = keys->keys;
    for (const cJSON *field = model->child; field; field = field->next, key++)
        if (key->value != 0)
            return tell(explainer, "lacks", field);
    return true;
}

static void explain_array(struct explainer *explainer, const cJSON *array)
{
    const cJSON *record = array->child;
    while (record && !cJSON_IsObject(record))
        record = record->next;
    explainer->record = 1;
    for (record = record ? array->child : NULL; record;
         record = record->next, explainer->record++) {
        if (!cJSON_IsObject(record) || !record->child) {
            tell(explainer, cJSON_IsObject(record) ? "is empty" : "is not an object", NULL);
            return;
        }
        if (!conforms(explainer, record, array->child, 0))
            return;
    }
}

static void explain(struct explainer *explainer, const cJSON *node)
{
    if (cJSON_IsArray(node)) {
        explain_array(explainer, node);
        return;
    }
    const size_t used = strlen(explainer->array);
    for (const cJSON *member = node->child; member && explainer->findings < MOST_FINDINGS;
         member = member->next) {
        extend(explainer->array, member->string);
        explain(explainer, member);
        explainer->array[used] = '\0';
    }
}

bool explain_arrays(const cJSON *data, const struct toon_listener *listener,
                    struct toon_error *error)
{
    struct explainer explainer = { .listener = listener, .error = error };
    key_memory_open(&explainer.keys);
    explain(&explainer, data);
    key_memory_close(&explainer.keys);
    return !error_failed(error);
}
