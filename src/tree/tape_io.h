/* Onto the tape from JSON and TOON, and back. A repeated key keeps its first place and its last
 * value. */
#ifndef TREE_TAPE_IO_H
#define TREE_TAPE_IO_H

#include "tree/tape.h"

/* Several values form an array, and so do one or none with `slurp`. */
bool tape_read_json(struct tape *tape, struct toon_source source, bool slurp,
                    struct toon_listener listener, struct node *root);

/* Whether the text is exactly one JSON value. If not, that is no failure, and `fault` says why. */
bool tape_try_json(struct tape *tape, struct span text, struct node *root,
                   struct toon_error *fault);

/* A table repeats its header in each row, so a short text can hold a vast document. Reading stops
 * without an error when `*allowance`, a node_size, is used up. The name and layout are ignored. */
bool tape_read_toon(struct tape *tape, struct toon_source source,
                    const struct toon_decode_options *options, uint64_t *allowance,
                    struct node *root);

/* Gives the consumer the events of a value, without its own name. */
bool tape_walk(const struct node *root, struct consumer consumer, struct toon_error *error);
bool tape_write_json(const struct node *root, struct toon_sink sink, enum toon_json_layout layout,
                     struct toon_error *error);

/* As toon_decode writes: in the options' layout, and only their name if they have one. */
bool tape_write_selected(const struct node *root, struct toon_sink sink,
                         const struct toon_decode_options *options, struct toon_error *error);

#endif
