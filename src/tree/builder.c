#include "tree/builder.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/literal.h"
#include "tree/node.h"

static cJSON *node_of(const struct key *key)
{
    cJSON *node;
    memcpy(&node, &key->value, sizeof(cJSON *));
    return node;
}

static bool push(struct builder *builder, cJSON *node, size_t depth, uint8_t way)
{
    if (depth > TOON_MAX_DEPTH)
        return error_depth(builder->error);
    struct open_node *const open =
        array_grow(builder->open, &builder->open_capacity, builder->open_count + 1, sizeof *open);
    if (!open)
        return error_memory(builder->error);
    builder->open = open;
    struct key_set *const keys = key_memory_enter(&builder->keys, builder->open_count, way);
    open[builder->open_count++] = (struct open_node){ node, keys, depth, way };
    return keys || error_memory(builder->error);
}

/* `earlier` is the node that the new one takes the place of, or NULL. */
static cJSON *attach(struct builder *builder, cJSON *parent, cJSON *earlier, const char *name,
                     size_t name_length, struct event event)
{
    cJSON *const node =
        node_create(event, name, name_length, builder->numbers, &builder->scratch, builder->error);
    if (!node || !earlier) {
        cJSON_AddItemToArray(parent, node);
        return node;
    }
    /* Swapping contents keeps the place without relinking. */
    const cJSON kept = *earlier;
    *earlier = *node;
    earlier->next = kept.next;
    earlier->prev = kept.prev;
    *node = kept;
    node->next = builder->replaced;
    builder->replaced = node;
    return earlier;
}

static struct key *find_or_add(struct builder *builder, struct key_set *keys, const char *text,
                               size_t length)
{
    const size_t count = keys->count;
    struct key *const key = key_set_add(keys, text, length);
    if (!key)
        error_memory(builder->error);
    else if (keys->count > count)
        key->value = 0;
    return key;
}

static cJSON *set_member(struct builder *builder, cJSON *object, struct key *entry,
                         const char *name, size_t length, struct event event)
{
    cJSON *const node = attach(builder, object, node_of(entry), name, length, event);
    memcpy(&entry->value, &node, sizeof(cJSON *));
    return node;
}

/* Objects under one key are merged. Any other meeting is a conflict. */
static cJSON *merge_member(struct builder *builder, cJSON *object, const char *name, size_t length,
                           struct event event)
{
    /* An object is known by its key's address, which a replacement takes along. */
    const void *const identity = object->string ? (void *)object->string : (void *)object;
    struct buffer *const id = &builder->scratch;
    id->length = 0;
    if (!buffer_append(id, (const char *)&identity, sizeof identity) ||
        !buffer_append(id, name, length)) {
        error_memory(builder->error);
        return NULL;
    }
    struct key *const entry = find_or_add(builder, &builder->members, id->bytes, id->length);
    if (!entry)
        return NULL;
    cJSON *const earlier = node_of(entry);
    if (cJSON_IsObject(earlier) && event.type == TOON_OBJECT)
        return earlier;
    if (!earlier || builder->lenient)
        return set_member(builder, object, entry, name, length, event);
    error_set(builder->error, TOON_EINPUT, "expanding paths gives '%.*s' two values",
              error_quotable(name, length), name);
    error_hint(builder->error, "--no-strict keeps the last one");
    return NULL;
}

static bool is_path(const struct key *key)
{
    for (size_t i = 0; i < key->length; i++)
        if (key->text[i] == '.' && (i + 1 == key->length || !is_identifier(key->text + i + 1, 1)))
            return false;
    return key->bare && !key->quoted;
}

static cJSON *set_path(struct builder *builder, cJSON *object, const struct key *key,
                       struct event event, size_t *depth)
{
    const char *name = key->text;
    const char *const end = name + key->length;
    const char *dot = is_path(key) ? memchr(name, '.', key->length) : NULL;
    for (; dot && object; name = dot + 1, dot = memchr(name, '.', (size_t)(end - name))) {
        if (++*depth > TOON_MAX_DEPTH) {
            error_depth(builder->error);
            return NULL;
        }
        object = merge_member(builder, object, name, (size_t)(dot - name), event_mark(TOON_OBJECT));
    }
    return object ? merge_member(builder, object, name, (size_t)(end - name), event) : NULL;
}

static bool take(void *context, const struct key *key, struct event event)
{
    struct builder *const builder = context;
    struct open_node parent = builder->open[builder->open_count - 1];
    if (event_closes(event)) {
        key_memory_leave(parent.keys);
        builder->open_count--;
        return true;
    }
    cJSON *node;
    if (!key) {
        node = attach(builder, parent.node, NULL, NULL, 0, event);
    } else if (builder->expand_paths) {
        node = set_path(builder, parent.node, key, event, &parent.depth);
    } else {
        struct key *const entry = find_or_add(builder, parent.keys, key->text, key->length);
        node =
            entry ? set_member(builder, parent.node, entry, key->text, key->length, event) : NULL;
        parent.way = key_way(parent.way, parent.keys);
    }
    return node && (!event_opens(event) || push(builder, node, parent.depth + 1, parent.way));
}

bool builder_open(struct builder *builder)
{
    key_memory_open(&builder->keys);
    builder->members.seed = builder->keys.seed;
    cJSON *const roots = cJSON_CreateArray();
    if (roots && push(builder, roots, 0, 0))
        return true;
    if (builder->open_count == 0)
        cJSON_Delete(roots);
    return error_memory(builder->error);
}

struct consumer builder_consumer(struct builder *builder)
{
    return (struct consumer){ take, builder };
}

cJSON *builder_finish(struct builder *builder)
{
    cJSON *const roots = builder->open_count > 0 ? builder->open[0].node : NULL;
    free(builder->open);
    key_memory_close(&builder->keys);
    key_set_free(&builder->members);
    cJSON_Delete(builder->replaced);
    buffer_free(&builder->scratch);
    if (!error_failed(builder->error))
        return roots;
    cJSON_Delete(roots);
    return NULL;
}

cJSON *builder_finish_one(struct builder *builder)
{
    cJSON *const roots = builder_finish(builder);
    cJSON *const root = cJSON_DetachItemFromArray(roots, 0);
    cJSON_Delete(roots);
    return root;
}
