/* The forms in which search results are written. */
#ifndef FACTS_RESULTS_H
#define FACTS_RESULTS_H

#include "tree/tree.h"

enum results_format {
    RESULTS_JSON,
    RESULTS_TOON,
    RESULTS_TABLE,
    RESULTS_COMPACT,
    RESULTS_DETAILED,
    RESULTS_INJECT,
    RESULTS_FORMATS
};

extern const char *const results_format_names[RESULTS_FORMATS];

/* Appends results of rank_entries, which may have any shape, with a final newline. */
bool results_write(struct tree *tree, const struct node *results, enum results_format format,
                   struct buffer *text);

#endif
