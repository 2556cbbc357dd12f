/* Taking credentials out of text. It is a net, not a guarantee: toon-facts(7) lists what it finds.
 * Each call adds the credentials that it found to `*count`. */
#ifndef FACTS_REDACT_H
#define FACTS_REDACT_H

#include "tree/tree.h"

/* Writes text, which a NUL must follow, with `[redacted]` for each credential. False if memory ran
 * out or the sink failed. */
bool redact_text(struct span text, struct toon_sink sink, size_t *count);

/* Every string in a tree, and the whole of a value that its key names as a secret. */
bool redact_tree(struct tree *tree, struct node *root, size_t *count);

#endif
