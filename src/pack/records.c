#include "pack/records.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/keys.h"

cJSON *record_get(const cJSON *record, const char *path)
{
    if (cJSON_IsArray(record)) {
        const size_t digits = strspn(path, "0123456789");
        if (digits == 0 || digits > 9 || (path[digits] && path[digits] != '.'))
            return NULL;
        cJSON *const item = cJSON_GetArrayItem(record, (int)strtol(path, NULL, 10));
        return item && path[digits] ? record_get(item, path + digits + 1) : item;
    }
    cJSON *found = cJSON_GetObjectItemCaseSensitive(record, path);
    for (const cJSON *member = record->child; member && !found; member = member->next) {
        const size_t length = strlen(member->string);
        if (strncmp(path, member->string, length) == 0 && path[length] == '.')
            found = record_get(member, path + length + 1);
    }
    return found;
}

cJSON *record_field(const cJSON *record, const struct field *field)
{
    cJSON *const value = record_get(record, field->path);
    cJSON *const other = field->fallback && (!value || cJSON_IsNull(value))
                             ? record_get(record, field->fallback)
                             : NULL;
    return other ? other : value;
}

bool record_project(cJSON *record, struct fields fields, bool fills, struct toon_error *error)
{
    if (!value_is_container(record))
        return true;
    cJSON *const projected = cJSON_CreateObject();
    if (!projected)
        return error_memory(error);
    for (const struct field *field = fields.items; field < fields.items + fields.count; field++) {
        const cJSON *const value = record_field(record, field);
        if (value || fills)
            value_attach(projected, field->name,
                         value ? cJSON_Duplicate(value, true) : cJSON_CreateNull(), error);
    }
    value_replace(record, projected);
    return !error_failed(error);
}

static bool add_record(struct records *records, cJSON *node, cJSON *list, struct toon_error *error)
{
    struct record *const items =
        array_grow(records->items, &records->capacity, records->count + 1, sizeof *items);
    if (!items)
        return error_memory(error);
    records->items = items;
    items[records->count] = (struct record){ node, list, records->count, NULL };
    records->count++;
    return true;
}

static bool add_lists(struct records *records, cJSON *data, struct toon_error *error)
{
    const bool list = cJSON_IsArray(data);
    for (cJSON *child = data->child; child; child = child->next) {
        if (list ? !add_record(records, child, data, error)
                 : (cJSON_IsObject(child) || cJSON_IsObject(child->child)) &&
                       !add_lists(records, child, error))
            return false;
    }
    return true;
}

bool records_find(struct records *records, cJSON *data, struct fields wanted,
                  struct toon_error *error)
{
    const size_t first = records->count;
    if (!add_lists(records, data, error) || cJSON_IsArray(data))
        return !error_failed(error);
    if (records->count > first) {
        const struct records listed = { records->items + first, records->count - first, 0 };
        size_t own = 0, theirs = 0;
        for (size_t i = 0; i < wanted.count; i++) {
            own += record_field(data, &wanted.items[i]) != NULL;
            theirs += records_have(listed, &wanted.items[i]);
        }
        if (own == 0 || own < theirs)
            return true;
    }
    records->count = first;
    return add_record(records, data, NULL, error);
}

void records_free(struct records *records)
{
    for (size_t i = 0; i < records->count; i++)
        cJSON_Delete(records->items[i].worth);
    free(records->items);
}

bool records_have(struct records records, const struct field *field)
{
    for (size_t i = 0; i < records.count; i++)
        if (record_field(records.items[i].node, field))
            return true;
    return false;
}

/* Adds the keys that are new. False once the list is full. */
static bool list_keys(const cJSON *object, const char *prefix, struct key_set *seen, char *list,
                      size_t size)
{
    for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
         member = member->next) {
        char name[100];
        const size_t count = seen->count, used = strlen(list);
        snprintf(name, sizeof name, "%s%s%.*s", prefix, *prefix ? "." : "",
                 error_quotable(member->string, strlen(member->string)), member->string);
        if (!key_set_add(seen, name, strlen(name)) ||
            used + strlen(name) + sizeof ", , ..." > size) {
            snprintf(list + used, size - used, ", ...");
            return false;
        }
        if (seen->count > count)
            snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
    }
    return true;
}

bool records_require(struct records records, const struct field *field, struct toon_error *error)
{
    if (records.count == 0 || records_have(records, field))
        return true;
    error_set(error, TOON_EINPUT, "no record has the field '%.*s'%s%s%s",
              error_quotable(field->path, strlen(field->path)), field->path,
              field->fallback ? " or '" : "", field->fallback ? field->fallback : "",
              field->fallback ? "'" : "");
    char list[sizeof error->hint - sizeof "the fields are: "] = "";
    struct key_set seen = { .seed = hash_seed() };
    bool room = true;
    for (size_t i = 0; room && i < records.count; i++)
        room = list_keys(records.items[i].node, "", &seen, list, sizeof list);
    for (size_t i = 0; room && i < records.count; i++) {
        const cJSON *const node = records.items[i].node;
        for (const cJSON *member = cJSON_IsObject(node) ? node->child : NULL; room && member;
             member = member->next)
            room = list_keys(member, member->string, &seen, list, sizeof list);
    }
    key_set_free(&seen);
    return list[0] ? error_hint(error, "the fields are: %s", list)
                   : error_hint(error, "the records have no fields");
}
