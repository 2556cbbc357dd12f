/* Taking credentials out of text. It is a net, not a guarantee: toon-facts(7) lists what it finds.
 */
#ifndef FACTS_REDACT_H
#define FACTS_REDACT_H

#include "base/buffer.h"
#include "base/span.h"
#include "toon_cjson.h"

/* Each adds the credentials that it found to `*count`, and returns false if memory ran out. */

/* Appends terminated text, with `[redacted]` for each credential. */
bool redact_text(struct span text, struct buffer *clean, size_t *count);

/* Every string in a tree, and the whole of one whose key names a secret. */
bool redact_tree(cJSON *tree, size_t *count);

#endif
