/* What the reader of the output must be told, as TOON comments. */
#ifndef PACK_COMMENT_H
#define PACK_COMMENT_H

#include "tree/tree.h"

/* Zeroed is empty. A copy of it is the comment as it was. */
struct comment {
    struct span text; /* whole lines */
};

/* Adds one line, whatever the users' text in it holds. */
PRINTF_LIKE(3, 4)
void comment_add(struct tree *tree, struct comment *comment, const char *format, ...);

/* Takes a line off a comment's text, and gives its words. False after the last. */
bool comment_next(struct span *rest, struct span *words);

#endif
