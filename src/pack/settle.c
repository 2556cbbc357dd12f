/* The last step of unpacking: values that are made from other values. */
#include "pack/restore.h"

enum { MOST_HOPS = 8, MEMBERS_A_CHARGE = 64 };

static bool settle_items(struct restorer *restorer, struct node *container,
                         const struct lineage *scope)
{
    const struct node unsettled = *container;
    const struct lineage inner = { &unsettled, scope };
    for (uint32_t i = 0; i < unsettled.length; i++) {
        struct node item = unsettled.items[i];
        if (!item.rule && !node_is_container(&item))
            continue;
        if (!restore_settle(restorer, &item, unsettled.type == TOON_OBJECT ? &inner : scope))
            return false;
        if (item.text == unsettled.items[i].text && !unsettled.items[i].rule)
            continue;
        if (container->items == unsettled.items) {
            struct node *const items = tape_allocate(restorer->tape, unsettled.length, sizeof item);
            if (!items)
                return false;
            container->items = memcpy(items, unsettled.items, unsettled.length * sizeof item);
        }
        container->items[i] = item;
    }
    return true;
}

bool restore_settle(struct restorer *restorer, struct node *node, const struct lineage *scope)
{
    if (node->rule) {
        const struct word *const word = word_of_rule(node->rule);
        if (!word->settle)
            return restore_refuse(restorer, node, "is about rows, and stands where there are none");
        if (restorer->hops == MOST_HOPS)
            return restore_refuse(restorer, node, "is made from itself, or by too long a chain");
        restorer->hops++;
        const bool settled = word->settle(restorer, node, scope);
        restorer->hops--;
        return settled;
    }
    if (!restorer->has_rules || !node_is_container(node))
        return true;
    if (restorer->depth == TOON_MAX_DEPTH)
        return error_depth(restorer->tape->error);
    restorer->depth++;
    const bool settled = settle_items(restorer, node, scope);
    restorer->depth--;
    return settled;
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
                    const struct lineage *scope, struct node *found)
{
    struct node value = *member;
    if ((value.rule || !path.text) && !restore_settle(restorer, &value, scope))
        return false;
    if (!path.text) {
        *found = value;
        return true;
    }
    member = restore_step(restorer, &value, &path);
    return member && descend(restorer, member, path, &(struct lineage){ &value, scope }, found);
}

bool restore_find(struct restorer *restorer, const struct node *member, struct span path,
                  const struct lineage *scope, struct node *found)
{
    struct span rest = path;
    const struct node *first = NULL;
    while (scope && !(first = restore_step(restorer, scope->object, &rest)))
        scope = scope->outer;
    if (first && descend(restorer, first, rest, scope, found))
        return restore_charge_copy(restorer, found);
    return restorer->allowance > 0 &&
           error_set(restorer->tape->error, TOON_EINPUT,
                     "'%.*s' is made from '%.*s', which is not there",
                     SPAN_QUOTED(name_text(member->name)), SPAN_QUOTED(path));
}
