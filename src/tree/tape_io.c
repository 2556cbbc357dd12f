#include "tree/tape_io.h"

#include "base/selection.h"
#include "json/diagnosis.h"
#include "json/walk.h"
#include "json/writer.h"
#include "toon/decode/read.h"
#include "tree/expander.h"
#include "tree/loader.h"

static bool read_roots(struct tape *tape, struct toon_source source, struct toon_listener listener,
                       struct node *roots, struct toon_error *error)
{
    struct loader loader;
    const bool read =
        loader_open(&loader, tape) && json_walk(source, loader_consumer(&loader), listener, error);
    return loader_finish(&loader, read, roots);
}

bool tape_read_json(struct tape *tape, struct toon_source source, bool slurp,
                    struct toon_listener listener, struct node *root)
{
    if (!read_roots(tape, source, listener, root, tape->error))
        return false;
    if (!slurp && root->length == 0)
        return json_refuse_empty(tape->error);
    if (!slurp && root->length == 1)
        *root = root->items[0];
    return true;
}

bool tape_try_json(struct tape *tape, struct span text, struct node *root, struct toon_error *fault)
{
    struct toon_memory memory = { text.text, text.length, 0 };
    struct node roots;
    *fault = (struct toon_error){ .status = TOON_OK };
    read_roots(tape, toon_memory_source(&memory), (struct toon_listener){ 0 }, &roots, fault);
    if (fault->status == TOON_ENOMEM)
        error_memory(tape->error);
    if (roots.length == 1)
        *root = roots.items[0];
    return roots.length == 1;
}

struct ration {
    struct consumer next;
    uint64_t allowance;
};

/* A key is only compared here, which is quick beside storing a value. */
static bool take_within_allowance(void *context, const struct key *key, struct event event)
{
    struct ration *const ration = context;
    const uint64_t size = event_closes(event) ? 0 : NODE_WEIGHT + (key ? key->length / 16 : 0);
    ration->allowance -= size < ration->allowance ? size : ration->allowance;
    return ration->allowance > 0 && ration->next.take(ration->next.context, key, event);
}

static bool decode_within(struct toon_source source, struct consumer consumer,
                          const struct toon_decode_options *options, uint64_t *allowance,
                          struct toon_error *error)
{
    struct ration ration = { consumer, *allowance };
    const bool read =
        decode_events(source, (struct consumer){ take_within_allowance, &ration }, options, error);
    *allowance = ration.allowance;
    return read && ration.allowance > 0;
}

bool tape_read_toon(struct tape *tape, struct toon_source source,
                    const struct toon_decode_options *options, uint64_t *allowance,
                    struct node *root)
{
    if (options->expand_paths) {
        struct expander expander;
        const struct consumer consumer = expander_open(&expander, tape, options->lenient);
        return expander_finish(
            &expander, decode_within(source, consumer, options, allowance, tape->error), root);
    }
    struct loader loader;
    const bool read = loader_open(&loader, tape) && decode_within(source, loader_consumer(&loader),
                                                                  options, allowance, tape->error);
    return loader_finish_one(&loader, read, root);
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

bool tape_walk(const struct node *root, struct consumer consumer, struct toon_error *error)
{
    return node_is_container(root)
               ? walk_container(&(struct walk){ consumer, error }, root, NULL, 1)
               : consumer.take(consumer.context, NULL, node_event(root));
}

bool tape_write_selected(const struct node *root, struct toon_sink sink,
                         const struct toon_decode_options *options, struct toon_error *error)
{
    struct json_writer writer;
    struct selection selection;
    if (json_writer_open(&writer, sink, options->layout, error) &&
        tape_walk(root, selection_open(&selection, options->name, writer.consumer), error))
        selection_finish(&selection, error);
    return json_writer_close(&writer);
}

bool tape_write_json(const struct node *root, struct toon_sink sink, enum toon_json_layout layout,
                     struct toon_error *error)
{
    return tape_write_selected(root, sink, &(struct toon_decode_options){ .layout = layout },
                               error);
}
