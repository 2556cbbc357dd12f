/* What other transforms need of the one that writes a value as JSON. */
#ifndef PACK_TRANSFORMS_JSON_H
#define PACK_TRANSFORMS_JSON_H

#include "pack/transform.h"

/* Whether a string under the marker is JSON text, rather than itself. */
static inline bool json_is_meant(const struct node *string)
{
    return string->type == TOON_STRING && string->length > 0 &&
           (*string->text == '[' || *string->text == '{' || *string->text == '"');
}

/* Whether a cell under the marker must be written as JSON. */
static inline bool json_is_needed(const struct node *cell)
{
    return node_is_container(cell) || node_is_empty_string(cell) || json_is_meant(cell);
}

enum undone json_undo(struct restorer *restorer, struct node *member,
                      const struct marker_step *step);

#endif
