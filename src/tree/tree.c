#include "tree/tree.h"

#include "base/escape.h"
#include "base/hash.h"
#include "base/number.h"

enum { FIRST_CAPACITY = 4, HASHED_ITEMS = 8, HASHED_LEVELS = 3 };

void tree_open(struct tree *tree, struct toon_error *error)
{
    *tree = (struct tree){ .interned.seed = hash_seed(),
                           .spare_name.key.text = node_of(TOON_STRING).text,
                           .error = error };
}

void tree_close(struct tree *tree)
{
    arena_free(&tree->nodes);
    arena_free(&tree->text);
    arena_free(&tree->names);
    key_set_free(&tree->interned);
}

struct tree_mark tree_mark(const struct tree *tree)
{
    return (struct tree_mark){ tree->nodes, tree->text };
}

void tree_release(struct tree *tree, struct tree_mark mark)
{
    arena_release(&tree->nodes, mark.nodes);
    arena_release(&tree->text, mark.text);
}

static void *take_aligned(struct tree *tree, struct arena *arena, size_t count, size_t size)
{
    const size_t unit = _Alignof(struct node);
    void *const room = count < UINT32_MAX && count <= SIZE_MAX / 2 / size
                           ? arena_take(arena, (count * size + unit - 1) / unit * unit)
                           : NULL;
    if (!room)
        error_memory(tree->error);
    return room;
}

void *tree_allocate(struct tree *tree, size_t count, size_t size)
{
    void *const room = take_aligned(tree, &tree->nodes, count, size);
    return room ? memset(room, 0, count * size) : NULL;
}

struct name *tree_name(struct tree *tree, struct span text)
{
    struct name *name = NULL;
    struct key *const key = key_set_add(&tree->interned, text.text, text.length);
    if (key)
        memcpy(&name, &key->value, sizeof(struct name *));
    if (name)
        return name;
    if (!key || !(name = take_aligned(tree, &tree->names, 1, sizeof *name + text.length))) {
        error_memory(tree->error);
        return &tree->spare_name;
    }
    *name = (struct name){ .key = *key };
    name->key.text = memcpy(name + 1, key->text, text.length);
    /* Scans ignore the padding, but Valgrind cannot tell. */
    memset((char *)(name + 1) + text.length, 0, PADDING);
    memcpy(&key->value, &name, sizeof(struct name *));
    return name;
}

struct node tree_join(struct tree *tree, const struct span *parts, size_t count)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += parts[i].length;
    if (length > TOON_MAX_TOKEN)
        error_set(tree->error, TOON_ELIMIT, "a string would be over %zu MiB", TOON_MAX_TOKEN >> 20);
    char *const text = length <= TOON_MAX_TOKEN ? arena_take(&tree->text, length) : NULL;
    if (!text) {
        error_memory(tree->error);
        return node_of(TOON_STRING);
    }
    for (size_t i = 0, at = 0; i < count; at += parts[i++].length)
        if (parts[i].length > 0)
            memcpy(text + at, parts[i].text, parts[i].length);
    return (struct node){ .text = text,
                          .length = (uint32_t)length,
                          .type = TOON_STRING,
                          .spelling =
                              escape_is_needed(text, length) ? SPELLING_RAW : SPELLING_CLEAN };
}

struct node tree_string(struct tree *tree, struct span text)
{
    return tree_join(tree, &text, 1);
}

struct node tree_number(struct tree *tree, struct span text)
{
    struct node number = tree_string(tree, text);
    number.type = tree_failed(tree) ? TOON_STRING : TOON_NUMBER;
    return number;
}

struct node tree_canonical_number(struct tree *tree, struct span text)
{
    struct buffer canonical = { 0 };
    if (!number_canonical(text.text, text.length, &canonical))
        error_memory(tree->error);
    const struct node number =
        tree_number(tree, (struct span){ canonical.bytes, canonical.length });
    buffer_free(&canonical);
    return number;
}

bool tree_container(struct tree *tree, enum toon_event_type type, size_t capacity,
                    struct node *container)
{
    *container = node_of(type);
    container->items = take_aligned(tree, &tree->nodes, capacity, sizeof(struct node));
    return container->items != NULL;
}

bool tree_append(struct tree *tree, struct node *container, struct node item)
{
    const size_t count = container->length;
    if (count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)) {
        struct node *const items =
            take_aligned(tree, &tree->nodes, count ? count * 2 : FIRST_CAPACITY, sizeof *items);
        if (!items)
            return false;
        if (count > 0)
            memcpy(items, container->items, count * sizeof *items);
        container->items = items;
    }
    node_add(container, item);
    return true;
}

struct node tree_copy(struct tree *tree, const struct node *node)
{
    struct node copy = *node;
    if (node_is_container(node) && tree_container(tree, node->type, node->length, &copy))
        NODE_EACH (item, node)
            node_add(&copy, tree_copy(tree, item));
    return node_named(node->name, copy);
}

struct node node_of(enum toon_event_type type)
{
    static const char words[TOON_ARRAY + 1][PADDING] = {
        [TOON_NULL] = "null", [TOON_FALSE] = "false", [TOON_TRUE] = "true"
    };
    return (struct node){ .text = type < TOON_OBJECT ? words[type] : NULL,
                          .length = (uint32_t)strlen(words[type]),
                          .type = (uint8_t)type };
}

struct node *node_member(const struct node *object, struct span key)
{
    if (node_is(object, TOON_OBJECT))
        NODE_EACH (member, object)
            if (span_equal(name_text(member->name), key))
                return member;
    return NULL;
}

const struct name *node_merge_members(struct node *object)
{
    const struct name *repeated = NULL;
    uint32_t count = 0;
    NODE_EACH (member, object) {
        if (LIKELY(member->name->slot == 0))
            member->name->slot = ++count;
        else
            repeated = member->name;
        object->items[member->name->slot - 1] = *member;
    }
    object->length = count;
    NODE_EACH (member, object)
        member->name->slot = 0;
    return repeated;
}

bool node_is_inline(const struct node *value)
{
    NODE_EACH (item, value)
        if (node_is_container(item))
            return false;
    return value->type == TOON_ARRAY && value->length > 0;
}

bool nodes_equal(const struct node *a, const struct node *b)
{
    if (!a || !b || a->type != b->type || a->length != b->length)
        return a == b;
    if (a->text == b->text)
        return true;
    if (!node_is_container(a))
        return memcmp(a->text, b->text, a->length) == 0;
    for (uint32_t i = 0; i < a->length; i++)
        if ((a->type == TOON_OBJECT && a->items[i].name != b->items[i].name) ||
            !nodes_equal(a->items + i, b->items + i))
            return false;
    return true;
}

static uint64_t hash_levels(const struct node *node, uint64_t seed, unsigned levels)
{
    if (!node_is_container(node))
        return hash_text(seed + node->type, node->text, node->length);
    uint64_t hash = hash_mix(seed + node->type, ~seed ^ node->length);
    for (uint32_t i = 0; levels > 0 && i < node->length; i += 1 + node->length / HASHED_ITEMS) {
        const struct node *const item = node->items + i;
        hash = hash_levels(item, node->type == TOON_OBJECT ? hash ^ item->name->key.hash : hash,
                           levels - 1);
    }
    return hash;
}

uint64_t node_hash(const struct node *node, uint64_t seed)
{
    return hash_levels(node, seed, HASHED_LEVELS);
}

uint64_t node_size(const struct node *node, uint64_t limit)
{
    if (!node_is_container(node))
        return NODE_WEIGHT + (uint64_t)node->length;
    uint64_t size = NODE_WEIGHT;
    NODE_EACH (item, node) {
        if (size > limit)
            break;
        size += node_is_container(item) ? node_size(item, limit - size)
                                        : NODE_WEIGHT + (uint64_t)item->length;
        size += node->type == TOON_OBJECT ? item->name->key.length : 0;
    }
    return size;
}
