/* Packed TOON: each container in whichever way takes the fewest tokens. */
#ifndef PACK_LAYOUT_H
#define PACK_LAYOUT_H

#include "pack/values.h"
#include "toon_tokens.h"

/* Sets `text`, which the caller frees, to the lines of a container that is not empty. */
bool layout_packed(const cJSON *container, struct toon_counter *counter, bool may_reorder,
                   struct buffer *text, struct toon_error *error);

#endif
