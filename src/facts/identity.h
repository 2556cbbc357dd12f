/* What makes two facts the same: their words, whatever the case, spacing and punctuation. */
#ifndef FACTS_IDENTITY_H
#define FACTS_IDENTITY_H

#include "base/buffer.h"
#include "base/span.h"

/* Appends the text in a form that is equal for such texts, and a NUL. False if memory ran out. */
bool identity_append(struct buffer *identity, struct span text);

#endif
