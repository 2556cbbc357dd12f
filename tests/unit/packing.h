/* The promises of toon-pack, for the unit programs and the fuzzer. */
#ifndef TESTS_PACKING_H
#define TESTS_PACKING_H

#include "pack/forms.h"
#include "pack/unpack/unpack.h"
#include "tree/io.h"

/* On different trees: each key in its place, and each number as it is spelled. */
static inline bool same_values(const struct node *a, const struct node *b)
{
    if (a->type != b->type || a->length != b->length)
        return false;
    for (uint32_t i = 0; node_is_container(a) && i < a->length; i++)
        if ((a->type == TOON_OBJECT &&
             !span_equal(name_text(a->items[i].name), name_text(b->items[i].name))) ||
            !same_values(a->items + i, b->items + i))
            return false;
    return node_is_container(a) || span_equal(node_text(a), node_text(b));
}

static inline bool parse_json(struct tree *tree, struct span text, struct node *root)
{
    return tree_read_json(tree,
                          toon_memory_source(&(struct toon_memory){ text.text, text.length, 0 }),
                          false, (struct toon_listener){ 0 }, root);
}

static inline bool unpack_text(struct tree *tree, struct span text, uint64_t limit,
                               struct node *root)
{
    return unpack_read(tree, toon_memory_source(&(struct toon_memory){ text.text, text.length, 0 }),
                       &(struct unpack_options){ .decoding.refuse_foreign = true, .limit = limit },
                       root);
}

static inline bool unpacks_to(struct span text, const struct node *data)
{
    struct toon_error error = { .status = TOON_OK };
    struct tree tree;
    struct node back;
    tree_open(&tree, &error);
    const bool same = unpack_text(&tree, text, 0, &back) && same_values(data, &back);
    tree_close(&tree);
    return same;
}

static inline uint64_t tokens_of(struct toon_counter *counter, const struct buffer *text)
{
    uint64_t tokens = UINT64_MAX;
    toon_count_buffer(counter, text->length ? text->bytes : "", text->length, &tokens, NULL);
    return tokens;
}

/* Leaves the chosen form in `text`. */
static inline bool write_chosen(struct tree *tree, const struct node *data,
                                struct form_options options, struct buffer *text)
{
    struct form_choice choice;
    const struct tree_mark mark = tree_mark(tree);
    text->length = 0;
    const bool written = form_choose(tree, data, &options, &choice) &&
                         form_write(&choice.chosen, buffer_sink(text), tree->error);
    tree_release(tree, mark);
    return written;
}

static inline bool survives(struct tree *tree, const struct node *data, struct form_options options,
                            struct buffer *text)
{
    return write_chosen(tree, data, options, text) &&
           unpacks_to((struct span){ text->bytes, text->length }, data);
}

#endif
