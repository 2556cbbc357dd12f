/* A second opinion on repeated keys, for the encoder to be compared with. */
#ifndef TESTS_REPEATS_H
#define TESTS_REPEATS_H

#include "tree/io.h"

/* Compact JSON in which each key has its last value. Empty if the text is not JSON. */
static inline struct buffer without_repeats(const char *json, size_t length)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer text = { 0 };
    struct tree tree;
    struct node root;
    tree_open(&tree, &error);
    if (!tree_read_json(&tree, toon_memory_source(&(struct toon_memory){ json, length, 0 }),
                        TREE_LENIENT, (struct toon_listener){ 0 }, &root) ||
        !tree_write_json(&root, buffer_sink(&text), TOON_JSON_COMPACT, &error))
        text.length = 0;
    tree_close(&tree);
    return text;
}

#endif
