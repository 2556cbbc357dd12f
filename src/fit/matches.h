/* What the reader asked for: by the words of a query, or by an expression. */
#ifndef FIT_MATCHES_H
#define FIT_MATCHES_H

#include "fit/document.h"

/* Sets `matches`, and each unit's relevance: 1 for the best answer to the query, and more for the
 * expression. The values come zeroed. */
bool find_matches(struct document *document, float *relevance);

#endif
