/* Telling a model's own words from data that is written like them. */
#ifndef FIND_PROSE_H
#define FIND_PROSE_H

#include "base/span.h"

bool text_ends_sentence(struct span text);

/* Whether it is a sentence, or has words enough for a part of one. */
bool text_is_prose(struct span text);

/* Whether it has cells between pipes, in which tags and fences are text. */
bool text_is_pipe_row(struct span text);

/* Whether what stands before a colon or a bracket is a clause, as in `Here is the list:`. */
bool key_is_sentence(struct span key);

/* Whether it is a word that introduces a remark, such as `Note`. */
bool key_is_aside(struct span key);

#endif
