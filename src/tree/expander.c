#include "tree/expander.h"

#include "base/escape.h"
#include "base/literal.h"

/* A later path can add to any object, so members are linked until the document ends. */
struct branch {
    struct node node;
    struct branch *first, *last, *next;
    struct branch *outer; /* the container that was open before this one */
    uint64_t number;      /* of a container; one that takes its place has another */
    size_t depth;
};

static struct branch *add_branch(struct expander *expander, struct branch *parent)
{
    struct branch *const branch = arena_take(&expander->branches, sizeof *branch);
    if (!branch) {
        error_memory(expander->tree->error);
        return NULL;
    }
    *branch = (struct branch){ .depth = parent ? parent->depth + 1 : 1 };
    if (!parent)
        return expander->root = branch;
    *(parent->last ? &parent->last->next : &parent->first) = branch;
    parent->node.length++;
    return parent->last = branch;
}

/* Both take NULL, for a failure so far. */
static struct branch *set_value(struct expander *expander, struct branch *branch, struct name *name,
                                struct event event)
{
    struct tree *const tree = expander->tree;
    if (!branch || !escape_resolve(&event, &expander->scratch, tree->error))
        return NULL;
    if (event_opens(event) && branch->depth > TOON_MAX_DEPTH)
        error_depth(tree->error);
    branch->node = event.type == TOON_NUMBER || event.type == TOON_STRING
                       ? tree_string(tree, (struct span){ event.text, event.length })
                       : node_of(event.type);
    branch->node.type = event.type;
    branch->node.name = name;
    branch->first = branch->last = NULL;
    branch->number = expander->containers++;
    return tree_failed(tree) ? NULL : branch;
}

static struct branch *set_member(struct expander *expander, struct branch *object, struct span text,
                                 struct event event)
{
    if (!object)
        return NULL;
    struct toon_error *const error = expander->tree->error;
    struct name *const name = tree_name(expander->tree, text);
    const uint64_t identity[2 + PADDING / sizeof(uint64_t)] = { object->number, (uintptr_t)name };
    struct key *const entry =
        key_set_add(&expander->members, (const char *)identity, 2 * sizeof *identity);
    if (!entry) {
        error_memory(error);
        return NULL;
    }
    struct branch *member;
    memcpy(&member, &entry->value, sizeof(struct branch *));
    if (member && member->node.type == TOON_OBJECT && event.type == TOON_OBJECT)
        return member;
    if (member && !expander->lenient) {
        error_set(error, TOON_EINPUT, "expanding paths gives '%.*s' two values", SPAN_QUOTED(text));
        error_hint(error, "--no-strict keeps the last one");
        return NULL;
    }
    member = member ? member : add_branch(expander, object);
    memcpy(&entry->value, &member, sizeof(struct branch *));
    return set_value(expander, member, name, event);
}

static bool is_path(const struct key *key)
{
    for (size_t i = 0; i < key->length; i++)
        if (key->text[i] == '.' && (i + 1 == key->length || !is_identifier(key->text + i + 1, 1)))
            return false;
    return key->bare && !key->quoted;
}

static struct branch *set_path(struct expander *expander, const struct key *key, struct event event)
{
    struct branch *object = expander->open;
    struct span rest = { key->text, key->length };
    const bool dotted = is_path(key);
    for (const char *dot; dotted && object && (dot = span_find(rest, '.'));) {
        object =
            set_member(expander, object, span_between(rest.text, dot), event_mark(TOON_OBJECT));
        rest = span_between(dot + 1, span_end(rest));
    }
    return set_member(expander, object, rest, event);
}

static bool take(void *context, const struct key *key, struct event event)
{
    struct expander *const expander = context;
    if (event_closes(event)) {
        expander->open = expander->open->outer;
        return true;
    }
    struct branch *const branch =
        key ? set_path(expander, key, event)
            : set_value(expander, add_branch(expander, expander->open), NULL, event);
    if (branch && event_opens(event)) {
        branch->outer = expander->open;
        expander->open = branch;
    }
    return branch != NULL;
}

struct consumer expander_open(struct expander *expander, struct tree *tree, bool lenient)
{
    *expander = (struct expander){ tree, lenient, .members.seed = tree->interned.seed };
    return (struct consumer){ take, expander };
}

static struct node lay_out(struct tree *tree, const struct branch *branch)
{
    struct node node = branch->node;
    if (branch->first && tree_container(tree, node.type, node.length, &node))
        for (const struct branch *item = branch->first; item; item = item->next)
            node_add(&node, lay_out(tree, item));
    return node_named(branch->node.name, node);
}

bool expander_finish(struct expander *expander, bool read, struct node *root)
{
    if (read)
        *root = lay_out(expander->tree, expander->root);
    arena_free(&expander->branches);
    key_set_free(&expander->members);
    buffer_free(&expander->scratch);
    return read && !tree_failed(expander->tree);
}
