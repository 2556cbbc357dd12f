/* Into the tree from JSON and TOON, and back. */
#ifndef TREE_IO_H
#define TREE_IO_H

#include "tree/tree.h"

enum {
    TREE_SLURP = 1 << 0,   /* one value or none form an array, as several do */
    TREE_LENIENT = 1 << 1, /* a repeated key keeps its first place and its last value */
};

/* Numbers stay as they are spelled, and a repeated key is an error. */
bool tree_read_json(struct tree *tree, struct toon_source source, unsigned flags,
                    struct toon_listener listener, struct node *root);

/* Whether the text is exactly one JSON value. If not, that is no failure, and `fault` says why. */
bool tree_try_json(struct tree *tree, struct span text, struct node *root,
                   struct toon_error *fault);

/* A table repeats its header in each row, so a short text can hold a vast document. Reading stops
 * without an error when `*allowance`, a node_size, is used up. It is a TOON_ELIMIT to need more
 * memory than HELD_MIB and than HELD_GROWTH times the bytes read. Numbers become canonical, and the
 * name and layout are ignored. */
enum { HELD_MIB = 256, HELD_GROWTH = 256 };
bool tree_read_toon(struct tree *tree, struct toon_source source,
                    const struct toon_decode_options *options, uint64_t *allowance,
                    struct node *root);

/* The same with numbers as they are spelled, and `memory` bytes in place of HELD_MIB. */
bool tree_read_toon_as_spelled(struct tree *tree, struct toon_source source,
                               const struct toon_decode_options *options, uint64_t *allowance,
                               uint64_t memory, struct node *root);

/* Gives the consumer the events of a value, without its own name. */
bool tree_walk(const struct node *root, struct consumer consumer, struct toon_error *error);
bool tree_write_json(const struct node *root, struct toon_sink sink, enum toon_json_layout layout,
                     struct toon_error *error);

/* As toon_decode writes: in the options' layout, and only their name if they have one. */
bool tree_write_selected(const struct node *root, struct toon_sink sink,
                         const struct toon_decode_options *options, struct toon_error *error);

#endif
