/* --rag: each input becomes a table of chunks, one of web results, or both. */
#ifndef PACK_RECORDS_RAG_H
#define PACK_RECORDS_RAG_H

#include "pack/comment.h"
#include "pack/options.h"

/* Sets `tables`, which has room for two for each input, and returns how many there are. A record
 * has the hit's own fields, and the preset's reading of it. The comment gets what a reader should
 * know of the responses. */
size_t rag_tables(struct tree *tree, const struct section *inputs, size_t count,
                  const struct pack_options *options, struct section *tables,
                  struct comment *comment);

/* Fails if a record, now projected, has nothing in it. */
bool rag_check(struct tree *tree, const struct section *table, const struct toon_listener *notes);

/* Rounds the scores and distances of a projected table. */
void rag_round(struct tree *tree, const struct node *table);

#endif
