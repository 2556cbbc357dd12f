/* What makes two texts the same: they differ in nothing but spacing, the capital that starts a
 * sentence, or the final stop. Anything more may be a correction, as from -d to -D. */
#ifndef FACTS_IDENTITY_H
#define FACTS_IDENTITY_H

#include "base/buffer.h"
#include "base/span.h"

/* Appends the text in a form that is equal for such texts, and a NUL. False if memory ran out. */
bool identity_append(struct buffer *identity, struct span text);

#endif
