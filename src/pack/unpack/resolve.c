/* The last step of unpacking: values that are made from other values. */
#include "pack/unpack/restore.h"

enum { MOST_HOPS = 8, MEMBERS_A_CHARGE = 64 };

static bool resolve_items(struct restorer *restorer, struct node *container,
                          const struct object_scope *scope)
{
    const struct node unresolved = *container;
    const struct object_scope inner = { &unresolved, scope };
    for (uint32_t i = 0; i < unresolved.length; i++) {
        struct node item = unresolved.items[i];
        if (!item.pending && !node_is_container(&item))
            continue;
        if (!restore_resolve(restorer, &item, unresolved.type == TOON_OBJECT ? &inner : scope))
            return false;
        if (item.text == unresolved.items[i].text && !unresolved.items[i].pending)
            continue;
        if (container->items == unresolved.items) {
            struct node *const items =
                tree_allocate(restorer->tree, unresolved.length, sizeof item);
            if (!items)
                return false;
            container->items = memcpy(items, unresolved.items, unresolved.length * sizeof item);
        }
        container->items[i] = item;
    }
    return true;
}

bool restore_resolve(struct restorer *restorer, struct node *node, const struct object_scope *scope)
{
    if (node->pending) {
        const struct word *const word = word_of_number(node->pending);
        if (!word->resolve)
            return restore_refuse(restorer, node, "is about rows, and stands where there are none");
        if (restorer->hops == MOST_HOPS)
            return restore_refuse(restorer, node, "is made from itself, or by too long a chain");
        restorer->hops++;
        const bool resolved = word->resolve(restorer, node, scope);
        restorer->hops--;
        return resolved;
    }
    if (!restorer->has_pending || !node_is_container(node))
        return true;
    if (restorer->depth == TOON_MAX_DEPTH)
        return error_depth(restorer->tree->error);
    restorer->depth++;
    const bool resolved = resolve_items(restorer, node, scope);
    restorer->depth--;
    return resolved;
}

const struct node *restore_step(struct restorer *restorer, const struct node *object,
                                struct span *path)
{
    const char *const dot = span_find(*path, '.');
    const struct span name = dot ? span_between(path->text, dot) : *path;
    const struct node *const member = node_member(object, name);
    restore_charge(restorer,
                   1 + (1 + name.length / MEMBERS_A_CHARGE) * object->length / MEMBERS_A_CHARGE);
    if (member)
        *path = dot ? span_between(dot + 1, span_end(*path)) : (struct span){ 0 };
    return member;
}

/* `path` is what follows the member's name, and has no text at the end. */
static bool descend(struct restorer *restorer, const struct node *member, struct span path,
                    const struct object_scope *scope, struct node *found)
{
    struct node value = *member;
    if ((value.pending || !path.text) && !restore_resolve(restorer, &value, scope))
        return false;
    if (!path.text) {
        *found = value;
        return true;
    }
    member = restore_step(restorer, &value, &path);
    return member &&
           descend(restorer, member, path, &(struct object_scope){ &value, scope }, found);
}

bool restore_find(struct restorer *restorer, const struct node *member, struct span path,
                  const struct object_scope *scope, struct node *found)
{
    struct span rest = path;
    const struct node *first = NULL;
    while (scope && !(first = restore_step(restorer, scope->object, &rest)))
        scope = scope->outer;
    if (first && descend(restorer, first, rest, scope, found))
        return restore_charge_copy(restorer, found);
    return restorer->allowance > 0 &&
           error_set(restorer->tree->error, TOON_EINPUT,
                     "'%.*s' is made from '%.*s', which is not there",
                     SPAN_QUOTED(name_text(member->name)), SPAN_QUOTED(path));
}
