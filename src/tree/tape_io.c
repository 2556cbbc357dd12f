#include "tree/tape_io.h"

#include <stdlib.h>

#include "base/selection.h"
#include "base/source.h"
#include "json/diagnosis.h"
#include "json/walk.h"
#include "json/writer.h"
#include "toon/decode/read.h"
#include "tree/builder.h"

/* The open containers and their items so far wait on a stack. An open container's length is the
 * index of the one around it. The first is an array of the roots. */
struct loader {
    struct tape *tape;
    struct node *stack;
    size_t count, capacity, open;
    struct name *last_name;
    struct buffer scratch;
    uint64_t allowance;
};

ALWAYS_INLINE struct name *intern(struct loader *loader, const struct key *key)
{
    struct name *const last = loader->last_name;
    struct name *name = last ? last->follower : NULL;
    if (UNLIKELY(!name || name->key.length != key->length ||
                 !scan_equal(name->key.text, key->text, key->length))) {
        name = tape_name(loader->tape, (struct span){ key->text, key->length });
        if (last)
            last->follower = name;
    }
    return loader->last_name = name;
}

static bool close_container(struct loader *loader)
{
    struct node *const open = loader->stack + loader->open;
    const size_t count = loader->count - loader->open - 1;
    struct node closed;
    if (!tape_container(loader->tape, open->type, count, &closed))
        return false;
    for (size_t i = 1; i <= count; i++)
        node_add(&closed, open[i]);
    if (open->type == TOON_OBJECT)
        node_merge_members(&closed);
    loader->count = loader->open + 1;
    loader->open = open->length;
    *open = node_named(open->name, closed);
    return true;
}

static NEVER_INLINE bool grow_stack(struct loader *loader)
{
    struct node *const stack =
        loader->count < UINT32_MAX / 2
            ? array_grow(loader->stack, &loader->capacity, loader->count + 1, sizeof *stack)
            : NULL;
    loader->stack = stack ? stack : loader->stack;
    return stack || error_memory(loader->tape->error);
}

static bool take(void *context, const struct key *key, struct event event)
{
    struct loader *const loader = context;
    if (event_closes(event))
        return close_container(loader);
    struct name *const name = key ? intern(loader, key) : NULL;
    if (loader->count == loader->capacity && !grow_stack(loader))
        return false;
    if (event_opens(event)) {
        event.length = (uint32_t)loader->open;
        loader->open = loader->count;
    } else if (event.type < TOON_NUMBER) {
        event.text = node_of(event.type).text;
    } else {
        if (event.spelling == SPELLING_ESCAPED &&
            !escape_resolve(&event, &loader->scratch, loader->tape->error))
            return false;
        char *const text = arena_take(&loader->tape->text, event.length);
        if (!text)
            return error_memory(loader->tape->error);
        if (event.spelling == SPELLING_CLEAN && event.length <= SHORT_TEXT)
            copy_short(text, event.text, event.length);
        else if (event.length > 0)
            memcpy(text, event.text, event.length);
        event.text = text;
    }
    loader->stack[loader->count++] = (struct node){ .text = event.text,
                                                    .name = name,
                                                    .length = event.length,
                                                    .type = event.type,
                                                    .spelling = event.spelling };
    return true;
}

/* A key is only compared here, which is quick beside storing a value. */
static bool take_within_allowance(void *context, const struct key *key, struct event event)
{
    struct loader *const loader = context;
    const uint64_t size = event_closes(event) ? 0 : NODE_WEIGHT + (key ? key->length / 16 : 0);
    loader->allowance -= size < loader->allowance ? size : loader->allowance;
    return loader->allowance > 0 && take(loader, key, event);
}

static bool loader_open(struct loader *loader, struct tape *tape)
{
    *loader = (struct loader){ .tape = tape };
    return take(loader, NULL, event_mark(TOON_ARRAY));
}

static bool loader_finish(struct loader *loader, bool read, struct node *roots)
{
    read = read && !tape_failed(loader->tape) && close_container(loader);
    *roots = read ? loader->stack[0] : node_of(TOON_ARRAY);
    free(loader->stack);
    buffer_free(&loader->scratch);
    return read;
}

static bool read_roots(struct tape *tape, struct toon_source source, struct toon_listener listener,
                       struct node *roots, struct toon_error *error)
{
    struct loader loader;
    const bool read = loader_open(&loader, tape) &&
                      json_walk(source, (struct consumer){ take, &loader }, listener, error);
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
    struct memory_source memory = { text.text, text.length, 0 };
    struct node roots;
    *fault = (struct toon_error){ .status = TOON_OK };
    read_roots(tape, source_from_memory(&memory), (struct toon_listener){ 0 }, &roots, fault);
    if (fault->status == TOON_ENOMEM)
        error_memory(tape->error);
    if (roots.length == 1)
        *root = roots.items[0];
    return roots.length == 1;
}

/* Only the cJSON builder merges dotted keys. */
static bool read_expanded(struct toon_source source, struct consumer consumer,
                          struct toon_decode_options options, struct toon_error *error)
{
    options.name = NULL;
    cJSON *const tree = tree_read_toon(source, &options, TREE_NUMBERS_AS_TEXT, error);
    const bool read = tree && tree_walk(tree, consumer, error);
    cJSON_Delete(tree);
    return read;
}

bool tape_read_toon(struct tape *tape, struct toon_source source,
                    const struct toon_decode_options *options, uint64_t *allowance,
                    struct node *root)
{
    struct loader loader;
    const struct consumer consumer = { take_within_allowance, &loader };
    bool read = loader_open(&loader, tape);
    loader.allowance = *allowance;
    read = read && (options->expand_paths ? read_expanded(source, consumer, *options, tape->error)
                                          : decode_events(source, consumer, options, tape->error));
    *allowance = loader.allowance;
    if (!loader_finish(&loader, read && loader.allowance > 0, root))
        return false;
    *root = root->items[0];
    return true;
}

cJSON *tape_to_tree(const struct node *root, const struct toon_decode_options *options,
                    struct toon_error *error)
{
    struct builder builder = { .numbers = TREE_NUMBERS_AS_TEXT,
                               .expand_paths = options && options->expand_paths,
                               .lenient = options && options->lenient,
                               .error = error };
    if (builder_open(&builder))
        tape_walk(root, builder_consumer(&builder), error);
    return builder_finish_one(&builder);
}

bool tape_read_tree(struct tape *tape, const cJSON *tree, struct node *root)
{
    struct loader loader;
    const bool read = loader_open(&loader, tape) &&
                      tree_walk(tree, (struct consumer){ take, &loader }, tape->error);
    if (!loader_finish(&loader, read, root))
        return false;
    *root = root->items[0];
    return true;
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
