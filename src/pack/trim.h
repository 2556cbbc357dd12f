/* Making values shorter, in place. */
#ifndef PACK_TRIM_H
#define PACK_TRIM_H

#include "pack/values.h"

/* Each string in `node` that has more code points keeps the whole graphemes among its first
 * `characters`, and ends with "...". */
bool trim_strings(cJSON *node, uint64_t characters, struct toon_error *error);

/* Rounds each number in `node` as decimal text, halves away from zero. */
bool trim_numbers(cJSON *node, uint16_t decimals, struct toon_error *error);

#endif
