/* --rag: each input becomes a table of chunks, one of web results, or both. */
#ifndef PACK_PRESET_H
#define PACK_PRESET_H

#include "pack/options.h"

enum { RAG_CHARACTERS = 500 };

/* Sets `tables`, which has room for two for each input, and returns how many there are. A record
 * has the preset's reading of the hit, and then the hit's own fields. */
size_t preset_tables(struct tape *tape, const struct section *inputs, size_t count,
                     const struct pack_options *options, struct section *tables);

/* Fails if a record, now projected, has nothing in it. */
bool preset_check(struct tape *tape, const struct section *table,
                  const struct toon_listener *notes);

/* Rounds the scores and distances of a projected table. */
void preset_round(struct tape *tape, const struct node *table);

#endif
