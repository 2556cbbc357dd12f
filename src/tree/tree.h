/* Parsed documents in one arena. The members of a container lie side by side, so a row is found
 * by its number, and a changed document shares what did not change. Keys are interned, so equal
 * keys are equal pointers.
 *
 * A call that runs out of memory records that in the tree's error. What it returns is then NULL,
 * false, or a value that is safe to use and worthless. */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/keys.h"
#include "base/span.h"

struct name {
    struct key key;
    struct name *follower; /* the name that was read after this one, last time */
    const void *meaning;   /* a cache for whoever reads markers */
    uint32_t slot;         /* scratch for matching members by name; left 0 after each use */
};

struct node {
    union {
        const char *text; /* unescaped and padded, but not terminated */
        struct node *items;
        const struct rows *rows; /* with STYLE_ROWS */
    };
    union {
        struct name *name;  /* of a member of an object */
        const void *origin; /* of an item, for a reader to remember where it stood; NULL in data */
    };
    uint32_t length;     /* bytes, or items */
    uint8_t type;        /* an enum toon_event_type */
    uint8_t spelling;    /* SPELLING_CLEAN or SPELLING_RAW */
    uint8_t style;       /* how write_toon.h writes it; 0 in data */
    union {              /* one stage's note on the value; 0 in data */
        uint8_t written; /* in a reply: an enum written */
        uint8_t edit;    /* while records are edited: what was decided for it */
        uint8_t pending; /* in unpacking: the number of the word that it waits for */
    };
};

struct tree {
    struct arena nodes, text, names;
    struct key_set interned;
    struct name spare_name; /* for when memory has run out */
    struct toon_error *error;
};

void tree_open(struct tree *tree, struct toon_error *error);
void tree_close(struct tree *tree);

static inline bool tree_failed(const struct tree *tree)
{
    return error_failed(tree->error);
}

/* Releasing frees all but the names that were made since the mark. */
struct tree_mark {
    struct arena nodes, text;
};
struct tree_mark tree_mark(const struct tree *tree);
void tree_release(struct tree *tree, struct tree_mark mark);

/* Zeroed room for anything. */
void *tree_allocate(struct tree *tree, size_t count, size_t size);

/* Never NULL. */
struct name *tree_name(struct tree *tree, struct span text);

/* A string that is a copy of the parts, one after another. */
struct node tree_join(struct tree *tree, const struct span *parts, size_t count);
struct node tree_string(struct tree *tree, struct span text);

/* For a valid number: a copy of it as it is spelled, or in its canonical form. */
struct node tree_number(struct tree *tree, struct span text);
struct node tree_canonical_number(struct tree *tree, struct span text);

/* An empty object or array with room for `capacity` items, which node_add fills. */
bool tree_container(struct tree *tree, enum toon_event_type type, size_t capacity,
                    struct node *container);

/* Adds to a container that only this call has filled, and makes room as it goes. */
bool tree_append(struct tree *tree, struct node *container, struct node item);

/* A copy that shares only text. */
struct node tree_copy(struct tree *tree, const struct node *node);

#define NODE_EACH(item, container)                                                                 \
    for (struct node * (item) = (container)->items, *const item##_end = node_end(container);       \
         (item) != item##_end; (item)++)

static inline bool node_is_container(const struct node *node)
{
    return node->type == TOON_OBJECT || node->type == TOON_ARRAY;
}

/* These take NULL. */
static inline bool node_is(const struct node *node, enum toon_event_type type)
{
    return node && node->type == type;
}

static inline bool node_is_empty_string(const struct node *node)
{
    return node_is(node, TOON_STRING) && node->length == 0;
}

/* So that NODE_EACH finds nothing in a scalar. */
static inline struct node *node_end(const struct node *node)
{
    return node_is_container(node) && node->length > 0 ? node->items + node->length : node->items;
}

static inline void node_add(struct node *container, struct node item)
{
    container->items[container->length++] = item;
}

static inline struct node node_named(struct name *name, struct node node)
{
    node.name = name;
    return node;
}

static inline struct span node_text(const struct node *scalar)
{
    return (struct span){ scalar->text, scalar->length };
}

static inline struct span name_text(const struct name *name)
{
    return (struct span){ name->key.text, name->key.length };
}

static inline struct event node_event(const struct node *scalar)
{
    return (struct event){ scalar->text, scalar->length, scalar->type, scalar->spelling };
}

/* Null, true or false; or an empty container. */
struct node node_of(enum toon_event_type type);

/* NULL unless `object` is one, and has that member. */
struct node *node_member(const struct node *object, struct span key);

/* A repeated key keeps its first place and its last value. Returns one such, or NULL. */
const struct name *node_merge_members(struct node *object);

/* Whether it is an array of scalars, and not empty. */
bool node_is_inline(const struct node *value);

/* Their own names aside, but with members in the same order. Either may be NULL. */
bool nodes_equal(const struct node *a, const struct node *b);

/* Looks at a bounded part of a container, so equal hashes prove nothing. */
uint64_t node_hash(const struct node *node, uint64_t seed);

/* The bytes of its text and of the keys inside it, and NODE_WEIGHT for each value. Stops counting
 * soon after `limit`. */
enum { NODE_WEIGHT = 8 };
uint64_t node_size(const struct node *node, uint64_t limit);

#endif
