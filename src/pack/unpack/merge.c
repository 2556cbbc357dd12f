/* Giving a row the fields that were stated once for it and others. */
#include "pack/unpack/restore.h"

static const struct word *sharing_word(const struct node *member)
{
    const struct word *const word = member->pending ? word_of_number(member->pending) : NULL;
    return word && word->share ? word : NULL;
}

static bool apply_row_rules(struct restorer *restorer, const struct node *fields, struct node *row,
                            bool last)
{
    NODE_EACH (member, fields) {
        const struct word *const word = sharing_word(member);
        if (word && word->uses & WORD_STAYS && word->last == last &&
            !word->share(restorer, member, row))
            return false;
    }
    return true;
}

static bool is_plain_object(const struct node *node)
{
    return node->type == TOON_OBJECT && !node->pending;
}

/* `slot` is the number from 1 of the row's field of the same name, or 0. */
static bool merge_field(struct restorer *restorer, const struct node *field, uint32_t slot,
                        struct node *row, enum precedence precedence)
{
    const struct word *const word = sharing_word(field);
    struct node *const own = row->items + (slot ? slot - 1 : row->length);
    if (word)
        return word->uses & WORD_STAYS || !slot || word->share(restorer, field, own);
    if (slot && precedence == ROW_WINS)
        return true;
    if (slot && (!is_plain_object(own) || !is_plain_object(field)))
        return restore_refuse(restorer, field, "gets two values when unpacked");
    if (slot)
        return restore_merge(restorer, field, own, precedence);
    row->length++;
    *own = is_plain_object(field) ? node_named(field->name, node_of(TOON_OBJECT)) : *field;
    return restore_charge_copy(restorer, own) &&
           (!is_plain_object(field) || restore_merge(restorer, field, own, precedence));
}

bool restore_merge(struct restorer *restorer, const struct node *fields, struct node *row,
                   enum precedence precedence)
{
    struct tree *const tree = restorer->tree;
    struct node merged;
    if (!apply_row_rules(restorer, fields, row, false) ||
        !restore_charge(restorer, (uint64_t)row->length + fields->length) ||
        !tree_container(tree, TOON_OBJECT, (size_t)row->length + fields->length, &merged))
        return false;
    uint32_t *const slots = tree_allocate(tree, fields->length, sizeof *slots);
    if (!slots)
        return false;
    NODE_EACH (member, row) {
        node_add(&merged, *member);
        member->name->slot = merged.length;
    }
    for (uint32_t i = 0; i < fields->length; i++)
        slots[i] = fields->items[i].name->slot;
    NODE_EACH (member, row)
        member->name->slot = 0;
    *row = node_named(row->name, merged);
    for (uint32_t i = 0; i < fields->length; i++)
        if (!merge_field(restorer, fields->items + i, slots[i], row, precedence))
            return false;
    return apply_row_rules(restorer, fields, row, true);
}
