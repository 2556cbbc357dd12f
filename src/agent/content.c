#include "agent/content.h"

#include "tree/io.h"

enum {
    SUMMARY_BYTES = 500,
    MOST_UNORDERED = 256, /* members that are matched by name, which takes quadratic time */
};

/* Where a block of text stands. */
struct origin {
    struct slot *item; /* NULL for the structure's own block */
    struct splice members;
};

struct texts {
    struct block *blocks;
    struct origin *origins;
    size_t count;
};

static bool find_texts(struct tree *tree, const struct splice *items, struct texts *texts)
{
    size_t most = 1;
    SLOT_EACH (item, items)
        most++;
    *texts = (struct texts){ tree_allocate(tree, most, sizeof *texts->blocks),
                             tree_allocate(tree, most, sizeof *texts->origins), 0 };
    if (!texts->blocks || !texts->origins)
        return false;
    SLOT_EACH (item, items) {
        struct splice members;
        splice_enter(tree, item, TOON_OBJECT, &members);
        const struct span text = splice_string(&members, "text");
        if (span_is(splice_string(&members, "type"), "text") && text.length > 0) {
            texts->origins[texts->count] = (struct origin){ item, members };
            texts->blocks[texts->count++].text = text;
        }
    }
    return true;
}

/* A server may write the two copies with their keys in different orders. */
static bool are_alike(const struct node *a, const struct node *b)
{
    if (!b || !node_is_container(a) || a->type != b->type || a->length != b->length)
        return nodes_equal(a, b);
    for (uint32_t i = 0; i < a->length; i++) {
        const struct node *const item = a->items + i, *other = b->items + i;
        if (a->type == TOON_OBJECT && item->name != other->name)
            other = a->length <= MOST_UNORDERED ? node_member(b, name_text(item->name)) : NULL;
        if (!are_alike(item, other))
            return false;
    }
    return true;
}

/* Whether the text is either value, as JSON or as a bare string. `other` may be NULL. */
static bool is_copy(struct tree *tree, struct span text, const struct node *value,
                    const struct node *other)
{
    const struct node *const last = other ? other : value;
    struct toon_error fault;
    struct node read;
    if (last->type == TOON_STRING && span_equal(text, node_text(last)))
        return true;
    return tree_try_json(tree, text, &read, &fault) &&
           (are_alike(&read, value) || are_alike(&read, other));
}

/* Python's SDK gives each item of a list a block. One with annotations has to stay. */
static bool are_items(struct tree *tree, const struct texts *texts, const struct node *list)
{
    if (!node_is(list, TOON_ARRAY) || list->length != texts->count || texts->count == 0)
        return false;
    for (size_t i = 0; i < texts->count; i++) {
        const struct splice *const members = &texts->origins[i].members;
        if (members->first->next != members->last ||
            !is_copy(tree, texts->blocks[i].text, list->items + i, NULL))
            return false;
    }
    return true;
}

/* The SDKs wrap what is no object, under a name that says nothing. */
static bool is_wrapped_text(const struct node *member)
{
    return node_is(member, TOON_STRING) &&
           span_is_among(name_text(member->name), "content result text output");
}

/* A model that was shown one of two different texts must not now pay for both. */
static bool is_cheap_to_add(const struct texts *texts, struct span structure)
{
    size_t bytes = 0;
    for (size_t i = 0; i < texts->count; i++)
        bytes += texts->blocks[i].text.length;
    const size_t less = bytes < structure.length ? bytes : structure.length;
    return less <= SUMMARY_BYTES || less * 10 <= bytes + structure.length;
}

/* Returns whether the texts now hold all that the structure does. */
static bool take_structure(struct tree *tree, const struct rules *rules, struct texts *texts,
                           struct span structure)
{
    const struct block whole = { structure, .changed = true };
    struct toon_error fault;
    struct node value;
    const bool read = tree_try_json(tree, structure, &value, &fault);
    const struct node *const sole =
        read && value.type == TOON_OBJECT && value.length == 1 ? value.items : NULL;
    if (texts->count > 0 && (span_is(structure, "{}") || span_is(structure, "null")))
        return true;
    for (size_t i = 0; read && i < texts->count; i++) {
        struct block *const block = texts->blocks + i;
        if (is_wrapped_text(sole) && span_equal(block->text, node_text(sole)))
            return true;
        if (is_copy(tree, block->text, &value, sole)) {
            *block = span_equal(block->text, structure) ? *block : whole;
            return true;
        }
    }
    if (are_items(tree, texts, sole)) {
        for (size_t i = 1; i < texts->count; i++)
            texts->origins[i].item->removed = true;
        texts->blocks[0] = whole;
        texts->count = 1;
        return true;
    }
    if (!rules->fitting->has_budget && !is_cheap_to_add(texts, structure))
        return false;
    texts->blocks[texts->count++] = whole;
    return true;
}

static void put_back(struct tree *tree, struct splice *items, const struct block *block,
                     const struct origin *origin)
{
    if (block->removed && origin->item) {
        origin->item->removed = true;
    } else if (block->changed && origin->item) {
        splice_member(&origin->members, "text")->json = splice_quote(tree, block->text);
        origin->item->json = splice_write(tree, &origin->members);
    } else if (block->changed && !block->removed) {
        splice_add(tree, items, "", splice_text_block(tree, block->text));
    }
}

bool content_rework(struct tree *tree, const struct rules *rules, struct limit limit,
                    struct slot *content, struct span *structure)
{
    struct splice items;
    struct texts texts;
    if (!splice_enter(tree, content, TOON_ARRAY, &items) || !find_texts(tree, &items, &texts))
        return false;
    const bool taken = structure->length > 0 && take_structure(tree, rules, &texts, *structure);
    if (!rules_apply(tree, rules, limit, texts.blocks, texts.count) && !taken)
        return false;
    for (size_t i = 0; i < texts.count; i++)
        put_back(tree, &items, texts.blocks + i, texts.origins + i);
    content->json = splice_write(tree, &items);
    structure->length = taken ? 0 : structure->length;
    return !tree_failed(tree);
}
