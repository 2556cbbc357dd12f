/* Stored text may not drive a terminal, say what a reader cannot see, or pass for a part of the
 * prompt around it. */
#ifndef FACTS_CONTROLS_H
#define FACTS_CONTROLS_H

#include "tree/tree.h"

/* From `start` on, a space replaces each control character and Unicode line break, and invisible
 * characters go. With `keep_lines`, newlines stay. */
void controls_flatten(struct buffer *text, size_t start, bool keep_lines);

/* From `start` on, `&lt;` replaces each `<` that could begin a tag. False if memory ran out. */
bool controls_escape_tags(struct buffer *text, size_t start);

/* Writes JSON with all those characters as escapes, and a final newline. */
bool controls_write_json(const struct node *value, struct toon_sink sink,
                         enum toon_json_layout layout, struct toon_error *error);

#endif
