/* How much the reader would miss each unit. The scorers add up. */
#ifndef FIT_SCORE_H
#define FIT_SCORE_H

#include "fit/document.h"

bool score_units(struct document *document);

/* relevance.c. Marks the units that match the query or the expression, and gives each unit's
 * relevance, which is 1 for the best answer to the query and more for the expression. The values
 * come zeroed. */
bool find_relevance(struct document *document, float *relevance);

#endif
