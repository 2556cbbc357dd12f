/* How much the reader would miss each unit. */
#ifndef FIT_SCORE_H
#define FIT_SCORE_H

#include "fit/document.h"

bool score_units(struct document *document);

#endif
