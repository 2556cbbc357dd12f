#include "tree/builder.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "tree/node.h"

static cJSON *node_of(const struct key *key)
{
    cJSON *node;
    memcpy(&node, &key->value, sizeof(cJSON *));
    return node;
}

static bool push(struct builder *builder, cJSON *node, uint8_t way)
{
    if (builder->open_count > TOON_MAX_DEPTH)
        return error_depth(builder->error);
    struct open_node *const open =
        array_grow(builder->open, &builder->open_capacity, builder->open_count + 1, sizeof *open);
    if (!open)
        return error_memory(builder->error);
    builder->open = open;
    struct key_set *const keys = key_memory_enter(&builder->keys, builder->open_count, way);
    open[builder->open_count++] = (struct open_node){ node, keys, way };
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
    node->next = NULL;
    cJSON_Delete(node);
    return earlier;
}

static cJSON *set_member(struct builder *builder, struct open_node parent, const struct key *key,
                         struct event event)
{
    const size_t count = parent.keys->count;
    struct key *const entry = key_set_add(parent.keys, key->text, key->length);
    if (!entry) {
        error_memory(builder->error);
        return NULL;
    }
    cJSON *const node =
        attach(builder, parent.node, parent.keys->count > count ? NULL : node_of(entry), key->text,
               key->length, event);
    memcpy(&entry->value, &node, sizeof(cJSON *));
    return node;
}

static bool take(void *context, const struct key *key, struct event event)
{
    struct builder *const builder = context;
    const struct open_node parent = builder->open[builder->open_count - 1];
    if (event_closes(event)) {
        key_memory_leave(parent.keys);
        builder->open_count--;
        return true;
    }
    cJSON *const node = key ? set_member(builder, parent, key, event)
                            : attach(builder, parent.node, NULL, NULL, 0, event);
    return node && (!event_opens(event) ||
                    push(builder, node, key ? key_way(parent.way, parent.keys) : parent.way));
}

bool builder_open(struct builder *builder)
{
    key_memory_open(&builder->keys);
    cJSON *const roots = cJSON_CreateArray();
    if (roots && push(builder, roots, 0))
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
