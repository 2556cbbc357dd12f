/* Spending an allowance on the units with the highest scores. */
#ifndef FIT_SELECT_H
#define FIT_SELECT_H

#include "fit/document.h"

/* Sets `kept`. A unit brings its parent and its partners, and a gap costs its notice. Returns the
 * tokens that it expects the units and their notices to take. */
uint64_t select_units(struct document *document, uint64_t tokens);

/* The same by bytes, without counting tokens, for a stream that must make room. The ends and any
 * JSON stay whatever they cost. */
void select_survivors(struct document *document, uint64_t bytes);

#endif
