#include "tree/cjson/builder.h"

#include <stdlib.h>

#include "base/error.h"

static bool push(struct builder *builder, cJSON *node)
{
    if (builder->open_count > TOON_MAX_DEPTH)
        return error_depth(builder->error);
    cJSON **const open = array_grow((void *)builder->open, &builder->open_capacity,
                                    builder->open_count + 1, sizeof(cJSON *));
    if (!open)
        return error_memory(builder->error);
    builder->open = open;
    open[builder->open_count++] = node;
    return true;
}

static bool take(void *context, const struct key *key, struct event event)
{
    struct builder *const builder = context;
    if (event_closes(event)) {
        builder->open_count--;
        return true;
    }
    cJSON *const node = cjson_create(event, key ? key->text : NULL, key ? key->length : 0,
                                     &builder->scratch, builder->error);
    cJSON_AddItemToArray(builder->open[builder->open_count - 1], node);
    return node && (!event_opens(event) || push(builder, node));
}

bool builder_open(struct builder *builder)
{
    cJSON *const roots = cJSON_CreateArray();
    if (roots && push(builder, roots))
        return true;
    cJSON_Delete(roots);
    return error_memory(builder->error);
}

struct consumer builder_consumer(struct builder *builder)
{
    return (struct consumer){ take, builder };
}

cJSON *builder_finish(struct builder *builder)
{
    cJSON *const roots = builder->open_count > 0 ? builder->open[0] : NULL;
    free((void *)builder->open);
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
