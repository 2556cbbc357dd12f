/* Recognising text that is not meant as TOON: JSON, UTF-16, a Markdown fence. The checks pass
 * everything unless the refuse_foreign option is set. */
#ifndef TOON_DECODE_FOREIGN_H
#define TOON_DECODE_FOREIGN_H

#include "toon/decode/decoder.h"

bool foreign_check_encoding(struct decoder *decoder);
bool foreign_check_first_line(struct decoder *decoder);

/* Refuses the current line: as a code fence if it is one, else for `reason`. */
bool foreign_refuse_line(struct decoder *decoder, const char *reason);

#endif
