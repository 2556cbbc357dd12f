#include "pack/layout/layout.h"

#include "pack/layout/table.h"
#include "pack/transforms/order.h"

/* For a large container, the slow way must win by more than a sample can be wrong. */
enum { LARGE_SIZE = 1 << 20, SHARE_IN_DOUBT = 32 };
enum { TELLING_SHARE = 8, WELL_OVER_SHARE = 4 };

struct draft layout_open(struct packer *packer, enum toon_event_type type, struct place place)
{
    struct draft draft = packer_draft(packer, node_of(type), place);
    /* An object with no key has only its hyphen, and a count costs more than `[]`. */
    if (type == TOON_OBJECT && !draft.node.name)
        draft.tokens = place.item;
    if (type == TOON_ARRAY)
        draft.tokens += draft.node.name ? 1 : place.item ? 0 : 2;
    draft.json = draft.tokens;
    return draft;
}

void layout_add(struct packer *packer, struct draft *container, struct draft member)
{
    if (tree_failed(packer->tree))
        return;
    if (container->node.type == TOON_ARRAY)
        member.node = packer_unkeyed(packer, member.node);
    tree_append(packer->tree, &container->node, member.node);
    container->tokens += member.tokens;
    container->json += member.json;
}

static void add_fields(struct fields *fields, struct draft *object)
{
    struct packer *const packer = fields->packer;
    const struct transform *transform;
    for (size_t next = 0; (transform = packer_next_transform(packer, &next));)
        if (transform->fields)
            transform->fields(fields);
    for (uint32_t i = 0; i < fields->object->length && !tree_failed(packer->tree); i++) {
        if (fields->drafts[i].state != FIELD_OPEN)
            continue;
        const struct node *const member = fields->object->items + i;
        struct place place = place_inside(fields->place, (struct label){ member->name, NULL });
        place.column = fields->place.column ? fields->place.column->columns + i : NULL;
        fields->drafts[i] =
            (struct field_draft){ FIELD_USUAL, .draft = layout_value(packer, member, place) };
    }
    for (size_t next = 0; (transform = packer_next_transform(packer, &next));)
        if (transform->gather)
            transform->gather(fields);
    for (uint32_t i = 0; i < fields->object->length; i++)
        if (fields->drafts[i].state != FIELD_MOVED)
            layout_add(packer, object, fields->drafts[i].draft);
    const struct draft order = order_fields(fields);
    if (order.tokens > 0)
        layout_add(packer, object, order);
}

/* Gives up once the list costs `hopeless` tokens, or at its rate so far will cost well over that.
 */
static struct draft layout_items(struct packer *packer, const struct node *array,
                                 struct place place, uint64_t hopeless)
{
    struct draft draft = layout_open(packer, TOON_ARRAY, place);
    const struct place item_place = place_inside(place, (struct label){ 0 });
    const uint64_t size = hopeless < UINT64_MAX ? node_size(array, UINT64_MAX) : 0;
    for (uint64_t i = 0, done = 0; i < array->length && !tree_failed(packer->tree); i++) {
        layout_add(packer, &draft, layout_value(packer, array->items + i, item_place));
        done += size > 0 ? node_size(array->items + i, UINT64_MAX) : 0;
        if (draft.tokens >= hopeless ||
            (done > size / TELLING_SHARE &&
             draft.tokens * size / done > hopeless + hopeless / WELL_OVER_SHARE))
            return NO_DRAFT;
    }
    return draft;
}

struct draft layout_members(struct packer *packer, const struct node *container, struct place place)
{
    if (container->type == TOON_ARRAY)
        return layout_items(packer, container, place, UINT64_MAX);
    struct draft draft = layout_open(packer, TOON_OBJECT, place);
    struct fields fields = { packer, container, place,
                             tree_allocate(packer->tree, container->length,
                                           sizeof *fields.drafts) };
    if (place.column && place.column->column_count != container->length)
        fields.place.column = NULL;
    if (fields.drafts)
        add_fields(&fields, &draft);
    return draft;
}

static void offer_inline(struct candidates *candidates)
{
    static const uint8_t styles[] = { STYLE_USUAL, STYLE_PIPES, STYLE_TABS };
    struct node array = candidates->sample;
    bool has_strings = false;
    NODE_EACH (item, &array)
        has_strings |= item->type == TOON_STRING;
    for (size_t i = 0; i < (has_strings ? COUNT_OF(styles) : 1); i++) {
        const struct tree_mark mark = tree_mark(candidates->packer->tree);
        array.style = styles[i];
        struct draft draft = packer_draft(candidates->packer, array, candidates->place);
        draft.node.items = candidates->value->items;
        draft.node.length = candidates->value->length;
        draft.tokens = (uint64_t)((double)draft.tokens * candidates->scale);
        candidates_offer(candidates, draft, mark);
    }
    candidates->best.json = candidates->best.tokens;
}

/* With no keys and no quotes to save, the hyphens and headers of a list can only cost more. */
static bool is_only_arrays_of_numbers(const struct node *node)
{
    if (node->type != TOON_ARRAY)
        return node->type == TOON_NUMBER;
    NODE_EACH (item, node)
        if (!is_only_arrays_of_numbers(item))
            return false;
    return true;
}

static void offer_by_transforms(struct candidates *candidates)
{
    const struct transform *transform;
    for (size_t next = 0; (transform = packer_next_transform(candidates->packer, &next));)
        if (transform->offer)
            transform->offer(candidates);
}

/* Writing the members one by one is the slow way, so it is tried on the sample first. */
static void offer_layouts(struct candidates *candidates)
{
    struct packer *const packer = candidates->packer;
    const bool whole = candidates->sample.length == candidates->value->length;
    table_offer(candidates);
    struct tree_mark mark = tree_mark(packer->tree);
    /* A small value's cost as JSON is counted by itself, so nothing needs a list that has lost. */
    if (candidates->size <= SMALL_SIZE && candidates->value->type == TOON_ARRAY) {
        candidates_offer(
            candidates,
            layout_items(packer, candidates->value, candidates->place, candidates->best.tokens),
            mark);
        offer_by_transforms(candidates);
        return;
    }
    struct draft members = layout_members(packer, &candidates->sample, candidates->place);
    members.tokens = (uint64_t)((double)members.tokens * candidates->scale);
    candidates->best.json = (uint64_t)((double)members.json * candidates->scale);
    candidates_offer(candidates, whole ? members : NO_DRAFT, mark);
    offer_by_transforms(candidates);
    const uint64_t doubt = candidates->size > LARGE_SIZE ? members.tokens / SHARE_IN_DOUBT : 0;
    if (whole || members.tokens + doubt >= candidates->best.tokens)
        return;
    mark = tree_mark(packer->tree);
    candidates_offer(candidates, layout_members(packer, candidates->value, candidates->place),
                     mark);
}

struct draft layout_value(struct packer *packer, const struct node *value, struct place place)
{
    const struct tree_mark mark = tree_mark(packer->tree);
    struct candidates candidates;
    candidates_open(&candidates, packer, value, place);
    if (!node_is_container(value) || value->length == 0) {
        candidates.best = packer_draft(packer, *value, place);
        offer_by_transforms(&candidates);
    } else if (node_is_inline(value)) {
        offer_inline(&candidates);
        offer_by_transforms(&candidates);
    } else if (place.level < PACK_MAX_LEVELS && !is_only_arrays_of_numbers(value)) {
        offer_layouts(&candidates);
    } else {
        offer_by_transforms(&candidates);
    }
    if (candidates.best.tokens == UINT64_MAX)
        return layout_members(packer, value, place);
    if (candidates.best.node.text ==
        value->text) /* the winner needs nothing that the others made */
        tree_release(packer->tree, mark);
    return candidates.best;
}
