#include "tree/loader.h"

#include <stdlib.h>

#include "base/escape.h"

ALWAYS_INLINE struct name *intern(struct loader *loader, const struct key *key)
{
    struct name *const last = loader->last_name;
    struct name *name = last ? last->follower : NULL;
    if (UNLIKELY(!name || name->key.length != key->length ||
                 !scan_equal(name->key.text, key->text, key->length))) {
        name = tree_name(loader->tree, (struct span){ key->text, key->length });
        if (last)
            last->follower = name;
    }
    return loader->last_name = name;
}

static bool close_container(struct loader *loader)
{
    struct node *const open = loader->stack + loader->open;
    const size_t count = loader->count - loader->open - 1;
    struct node closed;
    if (!tree_container(loader->tree, open->type, count, &closed))
        return false;
    for (size_t i = 1; i <= count; i++)
        node_add(&closed, open[i]);
    if (open->type == TOON_OBJECT)
        node_merge_members(&closed);
    loader->count = loader->open + 1;
    loader->open = open->length;
    *open = node_named(open->name, closed);
    return true;
}

static NEVER_INLINE bool grow_stack(struct loader *loader)
{
    struct node *const stack =
        loader->count < UINT32_MAX / 2
            ? array_grow(loader->stack, &loader->capacity, loader->count + 1, sizeof *stack)
            : NULL;
    loader->stack = stack ? stack : loader->stack;
    return stack || error_memory(loader->tree->error);
}

static bool take(void *context, const struct key *key, struct event event)
{
    struct loader *const loader = context;
    if (event_closes(event))
        return close_container(loader);
    struct name *const name = key ? intern(loader, key) : NULL;
    if (loader->count == loader->capacity && !grow_stack(loader))
        return false;
    if (event_opens(event)) {
        event.length = (uint32_t)loader->open;
        loader->open = loader->count;
    } else if (event.type < TOON_NUMBER) {
        event.text = node_of(event.type).text;
    } else {
        if (event.spelling == SPELLING_ESCAPED &&
            !escape_resolve(&event, &loader->scratch, loader->tree->error))
            return false;
        char *const text = arena_take(&loader->tree->text, event.length);
        if (!text)
            return error_memory(loader->tree->error);
        if (event.spelling == SPELLING_CLEAN && event.length <= SHORT_TEXT)
            copy_short(text, event.text, event.length);
        else if (event.length > 0)
            memcpy(text, event.text, event.length);
        event.text = text;
    }
    loader->stack[loader->count++] = (struct node){ .text = event.text,
                                                    .name = name,
                                                    .length = event.length,
                                                    .type = event.type,
                                                    .spelling = event.spelling };
    return true;
}

bool loader_open(struct loader *loader, struct tree *tree)
{
    *loader = (struct loader){ .tree = tree };
    return take(loader, NULL, event_mark(TOON_ARRAY));
}

struct consumer loader_consumer(struct loader *loader)
{
    return (struct consumer){ take, loader };
}

bool loader_finish(struct loader *loader, bool read, struct node *roots)
{
    read = read && !tree_failed(loader->tree) && close_container(loader);
    *roots = read ? loader->stack[0] : node_of(TOON_ARRAY);
    free(loader->stack);
    buffer_free(&loader->scratch);
    return read;
}

bool loader_finish_one(struct loader *loader, bool read, struct node *root)
{
    if (!loader_finish(loader, read, root))
        return false;
    *root = root->items[0];
    return true;
}
