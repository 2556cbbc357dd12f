#include "pack/restore.h"

#include <string.h>

#include "base/error.h"
#include "base/keys.h"
#include "base/source.h"
#include "pack/marker.h"
#include "pack/values.h"

struct restorer {
    struct key_memory keys;
    struct toon_error *error;
};

static bool restore(struct restorer *restorer, cJSON *node);

static struct marked_key marking(const cJSON *member)
{
    return marker_parse(member->string, strlen(member->string));
}

static bool refuse(const struct restorer *restorer, const cJSON *member, const char *fault)
{
    return error_set(restorer->error, TOON_EINPUT, "'%.*s' %s",
                     error_quotable(member->string, strlen(member->string)), member->string, fault);
}

bool restore_refuse_marker(const char *key, size_t length, struct toon_error *error)
{
    const size_t name = marker_parse(key, length).name_length;
    const size_t start = name + (key[name] == ' ');
    error_set(error, TOON_EINPUT, "unknown marker %.*s",
              error_quotable(key + start, length - start), key + start);
    return error_hint(error, "toon(5) lists the markers; plain TOON is read without --unpack");
}

/* A cell with nothing in it, or a group of such cells. */
static bool is_empty(const cJSON *node)
{
    if (!cJSON_IsObject(node) || !node->child)
        return value_is_empty_string(node);
    for (const cJSON *member = node->child; member; member = member->next)
        if (!is_empty(member))
            return false;
    return true;
}

static bool restore_json(struct restorer *restorer, cJSON *member)
{
    if (!cJSON_IsString(member) || !marker_means_json(member->valuestring))
        return restore(restorer, member);
    struct toon_error inner = { .status = TOON_OK };
    struct memory_source memory = { member->valuestring, strlen(member->valuestring), 0 };
    cJSON *const values = tree_read_json(source_from_memory(&memory), true, TREE_NUMBERS_AS_TEXT,
                                         (struct toon_listener){ 0 }, &inner);
    const bool single = values && cJSON_GetArraySize(values) == 1;
    if (single)
        value_replace(member, cJSON_DetachItemFromArray(values, 0));
    cJSON_Delete(values);
    if (single)
        return true;
    if (inner.status == TOON_ENOMEM)
        return error_memory(restorer->error);
    refuse(restorer, member, "holds text that is not one JSON value");
    return error_hint(restorer->error, "%s%sin %.*s", inner.reason, inner.reason[0] ? ", " : "",
                      error_quotable(memory.bytes, memory.length), memory.bytes);
}

static void move_children(cJSON *from, cJSON *to)
{
    while (from->child)
        cJSON_AddItemToArray(to, cJSON_DetachItemFromArray(from, 0));
}

static bool join_parts(const struct restorer *restorer, cJSON *member)
{
    bool arrays = cJSON_IsArray(member);
    for (const cJSON *part = member->child; part; part = part->next)
        arrays = arrays && cJSON_IsArray(part);
    if (!arrays)
        return refuse(restorer, member, "is not a list of arrays");
    cJSON *const parts = member->child;
    member->child = NULL;
    for (cJSON *part = parts; part; part = part->next)
        move_children(part, member);
    cJSON_Delete(parts);
    return true;
}

static bool restore_marked(struct restorer *restorer, cJSON *member, unsigned marker)
{
    if (marker & MARKER_JSON)
        return restore_json(restorer, member);
    return restore(restorer, member) && (marker != MARKER_PARTS || join_parts(restorer, member));
}

/* Each key's value is its member. Fails if a key is there twice. */
static struct key_set *index_members(struct restorer *restorer, cJSON *object, size_t depth)
{
    struct key_set *const keys = key_memory_enter(&restorer->keys, depth, 0);
    for (cJSON *member = object->child; keys && member; member = member->next) {
        const size_t count = keys->count;
        struct key *const key = key_set_add(keys, member->string, strlen(member->string));
        if (!key) {
            error_memory(restorer->error);
            return NULL;
        }
        if (keys->count == count) {
            refuse(restorer, member, "gets two values when unpacked");
            return NULL;
        }
        memcpy(&key->value, &member, sizeof(cJSON *));
    }
    if (!keys)
        error_memory(restorer->error);
    return keys;
}

static bool share(struct restorer *restorer, const cJSON *shared, cJSON *row, size_t depth)
{
    struct key_set *const keys = index_members(restorer, row, depth);
    for (const cJSON *field = shared->child; keys && field; field = field->next) {
        const struct key *const key = key_set_find(keys, field->string, strlen(field->string));
        cJSON *own = NULL;
        if (key)
            memcpy(&own, &key->value, sizeof(cJSON *));
        if (own && (!cJSON_IsObject(own) || !cJSON_IsObject(field)))
            return refuse(restorer, field, "gets two values when unpacked");
        if (own ? !share(restorer, field, own, depth + 1)
                : !value_attach(row, NULL, cJSON_Duplicate(field, true), restorer->error))
            return false;
    }
    return keys != NULL;
}

/* An object that only stands for the value of one key. (=rows) may have (=in every row) too. */
static bool unwrap(struct restorer *restorer, cJSON *wrapper, cJSON *value)
{
    const bool rows = marking(value).marker == MARKER_ROWS;
    cJSON *const shared = value == wrapper->child ? value->next : wrapper->child;
    if (shared &&
        (!rows || marking(shared).marker != MARKER_SHARED || wrapper->child->next->next != NULL))
        return refuse(restorer, value, "has other keys beside it");
    if (!restore_marked(restorer, value, marking(value).marker) ||
        (shared && !restore(restorer, shared)))
        return false;
    if (shared && !cJSON_IsObject(shared))
        return refuse(restorer, shared, "is not an object");
    if (rows && !value_is_container(value))
        return refuse(restorer, value, "is not a table");
    for (cJSON *row = rows ? value->child : NULL; row; row = row->next) {
        if (!cJSON_IsObject(row))
            return refuse(restorer, value, "is not a table");
        if (shared && !share(restorer, shared, row, 0))
            return false;
    }
    value_replace(wrapper, cJSON_DetachItemViaPointer(wrapper, value));
    return true;
}

/* Moves the fields into `others`. */
static bool restore_others(struct restorer *restorer, cJSON *member, cJSON *others)
{
    if (value_is_empty_string(member))
        return true;
    if (!restore_json(restorer, member))
        return false;
    if (!cJSON_IsObject(member))
        return refuse(restorer, member, "is not an object");
    move_children(member, others);
    return true;
}

static bool restore_member(struct restorer *restorer, cJSON *object, cJSON *member,
                           struct marked_key key, cJSON *others)
{
    if (key.marker == MARKER_UNKNOWN)
        return restore_refuse_marker(member->string, strlen(member->string), restorer->error);
    if (key.marker == MARKER_SHARED)
        return refuse(restorer, member, "has no (=rows) beside it");
    if (key.marker == MARKER_OTHERS && !restore_others(restorer, member, others))
        return false;
    if (key.marker == MARKER_OTHERS || (key.marker & MARKER_ABSENT && is_empty(member))) {
        cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        return true;
    }
    if (key.marker & MARKER_NULL && is_empty(member)) {
        cJSON *const null = cJSON_CreateNull();
        if (!null)
            return error_memory(restorer->error);
        value_replace(member, null);
    }
    if (!restore_marked(restorer, member, key.marker))
        return false;
    member->string[key.name_length] = '\0';
    return true;
}

static bool restore_object(struct restorer *restorer, cJSON *object)
{
    bool marked = false;
    for (cJSON *member = object->child; member; member = member->next) {
        const struct marked_key key = marking(member);
        if (!key.named && key.marker & (MARKER_JSON | MARKER_PARTS | MARKER_ROWS))
            return unwrap(restorer, object, member);
        marked |= key.marker != MARKER_NONE;
    }
    cJSON others = { .type = cJSON_Object };
    bool restored = true;
    for (cJSON *member = object->child, *next; restored && member; member = next) {
        next = member->next;
        restored = restore_member(restorer, object, member, marking(member), &others);
    }
    move_children(&others, object);
    return restored && (!marked || index_members(restorer, object, 0));
}

static bool restore(struct restorer *restorer, cJSON *node)
{
    if (cJSON_IsObject(node))
        return restore_object(restorer, node);
    for (cJSON *item = node->child; item; item = item->next)
        if (!restore(restorer, item))
            return false;
    return true;
}

bool restore_tree(cJSON *tree, struct toon_error *error)
{
    struct restorer restorer = { .error = error };
    key_memory_open(&restorer.keys);
    const bool restored = restore(&restorer, tree);
    key_memory_close(&restorer.keys);
    return restored;
}
