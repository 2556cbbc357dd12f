#include "tree/io.h"

#include <inttypes.h>

#include "base/selection.h"
#include "json/diagnosis.h"
#include "json/walk.h"
#include "json/writer.h"
#include "toon/decode/read.h"
#include "tree/expander.h"
#include "tree/loader.h"

static bool read_roots(struct tree *tree, struct toon_source source, unsigned flags,
                       struct toon_listener listener, struct node *roots, struct toon_error *error)
{
    const struct json_rules rules = { .numbers_as_spelled = true,
                                      .unique_keys = !(flags & TREE_LENIENT) };
    struct loader loader;
    const bool read = loader_open(&loader, tree) &&
                      json_walk_with(rules, source, loader_consumer(&loader), listener, error);
    return loader_finish(&loader, read, roots);
}

bool tree_read_json(struct tree *tree, struct toon_source source, unsigned flags,
                    struct toon_listener listener, struct node *root)
{
    const bool slurp = flags & TREE_SLURP;
    if (!read_roots(tree, source, flags, listener, root, tree->error))
        return false;
    if (!slurp && root->length == 0)
        return json_refuse_empty(tree->error);
    if (!slurp && root->length == 1)
        *root = root->items[0];
    return true;
}

bool tree_try_json(struct tree *tree, struct span text, struct node *root, struct toon_error *fault)
{
    struct toon_memory memory = { text.text, text.length, 0 };
    struct node roots;
    *fault = (struct toon_error){ .status = TOON_OK };
    read_roots(tree, toon_memory_source(&memory), 0, (struct toon_listener){ 0 }, &roots, fault);
    if (fault->status == TOON_ENOMEM)
        error_memory(tree->error);
    if (roots.length == 1)
        *root = roots.items[0];
    return roots.length == 1;
}

/* Stands between the source and the decoder, and between the decoder and what holds its values. */
struct limiter {
    struct toon_source source;
    struct consumer next;
    struct toon_error *error;
    uint64_t allowance;
    uint64_t bytes_read, bytes_held, least_limit;
    bool expands;
};

/* What a value takes, beside its text. */
static uint64_t bytes_to_hold(const struct limiter *limiter, const struct key *key)
{
    uint64_t values = 1;
    for (size_t i = 0; limiter->expands && key && i < key->length; i++)
        values += key->text[i] == '.';
    return values * (limiter->expands ? EXPANDER_VALUE_BYTES : sizeof(struct node));
}

static ptrdiff_t read_counted(void *context, char *bytes, size_t size)
{
    struct limiter *const limiter = context;
    const ptrdiff_t count = limiter->source.read(limiter->source.context, bytes, size);
    limiter->bytes_read += count > 0 ? (uint64_t)count : 0;
    return count;
}

static bool take_within_limits(void *context, const struct key *key, struct event event)
{
    struct limiter *const limiter = context;
    if (event_closes(event))
        return limiter->next.take(limiter->next.context, key, event);
    /* A key is only compared here, which is quick beside storing a value. */
    const uint64_t size = NODE_WEIGHT + (key ? key->length / 16 : 0);
    limiter->allowance -= size < limiter->allowance ? size : limiter->allowance;
    limiter->bytes_held += bytes_to_hold(limiter, key) + event.length;
    if (limiter->bytes_held > limiter->least_limit &&
        limiter->bytes_held > limiter->bytes_read * HELD_GROWTH)
        return error_set(limiter->error, TOON_ELIMIT,
                         "held whole, this would take more than %" PRIu64
                         " MiB, and %d times its size",
                         limiter->least_limit >> 20, HELD_GROWTH);
    return limiter->allowance > 0 && limiter->next.take(limiter->next.context, key, event);
}

static bool read_toon(struct tree *tree, struct limiter *limiter, bool as_spelled,
                      const struct toon_decode_options *options, struct node *root)
{
    struct expander expander;
    struct loader loader;
    const bool expands = limiter->expands = options->expand_paths;
    limiter->next =
        expands ? expander_open(&expander, tree, options->lenient) : loader_consumer(&loader);
    const bool read = (expands || loader_open(&loader, tree)) &&
                      (as_spelled ? decode_events_as_spelled : decode_events)(
                          (struct toon_source){ read_counted, NULL, limiter },
                          (struct consumer){ take_within_limits, limiter }, options, tree->error);
    return expands ? expander_finish(&expander, read, root)
                   : loader_finish_one(&loader, read, root);
}

bool tree_read_toon(struct tree *tree, struct toon_source source,
                    const struct toon_decode_options *options, uint64_t *allowance,
                    struct node *root)
{
    struct limiter limiter = { source, .error = tree->error, .allowance = *allowance,
                               .least_limit = (uint64_t)HELD_MIB << 20 };
    const bool read = read_toon(tree, &limiter, false, options, root);
    *allowance = limiter.allowance;
    return read;
}

bool tree_read_toon_as_spelled(struct tree *tree, struct toon_source source,
                               const struct toon_decode_options *options, uint64_t *allowance,
                               uint64_t memory, struct node *root)
{
    struct limiter limiter = { source, .error = tree->error, .allowance = *allowance,
                               .least_limit = memory };
    const bool read = read_toon(tree, &limiter, true, options, root);
    *allowance = limiter.allowance;
    return read;
}

struct walk {
    struct consumer consumer;
    struct toon_error *error;
};

static bool walk_container(const struct walk *walk, const struct node *node, const struct key *key,
                           size_t depth)
{
    const struct consumer consumer = walk->consumer;
    const bool object = node->type == TOON_OBJECT;
    if (depth > TOON_MAX_DEPTH)
        return error_depth(walk->error);
    if (error_failed(walk->error) || !consumer.take(consumer.context, key, event_mark(node->type)))
        return false;
    NODE_EACH (item, node) {
        key = object ? &item->name->key : NULL;
        if (!(node_is_container(item) ? walk_container(walk, item, key, depth + 1)
                                      : consumer.take(consumer.context, key, node_event(item))))
            return false;
    }
    return consumer.take(consumer.context, NULL,
                         event_mark(object ? TOON_OBJECT_END : TOON_ARRAY_END));
}

bool tree_walk(const struct node *root, struct consumer consumer, struct toon_error *error)
{
    return node_is_container(root)
               ? walk_container(&(struct walk){ consumer, error }, root, NULL, 1)
               : consumer.take(consumer.context, NULL, node_event(root));
}

bool tree_write_selected(const struct node *root, struct toon_sink sink,
                         const struct toon_decode_options *options, struct toon_error *error)
{
    struct json_writer writer;
    struct selection selection;
    if (json_writer_open(&writer, sink, options->layout, error) &&
        tree_walk(root, selection_open(&selection, options->name, writer.consumer), error))
        selection_finish(&selection, error);
    return json_writer_close(&writer);
}

bool tree_write_json(const struct node *root, struct toon_sink sink, enum toon_json_layout layout,
                     struct toon_error *error)
{
    return tree_write_selected(root, sink, &(struct toon_decode_options){ .layout = layout },
                               error);
}
