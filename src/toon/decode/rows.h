/* Delimited values: inline arrays, and the rows of tables. Each reads to the end of its line. */
#ifndef TOON_DECODE_ROWS_H
#define TOON_DECODE_ROWS_H

#include "toon/decode/header.h"

/* Returns how many values there were: 0 only on failure. */
uint64_t decode_inline_values(struct decoder *decoder, char delimiter);

bool decode_row(struct decoder *decoder, const struct header *header);

/* A row of a keyed table, whose key joins `keys`. */
bool decode_entry(struct decoder *decoder, const struct header *header, struct key_set *keys);

#endif
