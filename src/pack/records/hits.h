/* Finding the results in a retriever's response, among all else that it holds. */
#ifndef PACK_RECORDS_HITS_H
#define PACK_RECORDS_HITS_H

#include "pack/comment.h"
#include "pack/records/records.h"

/* Sets `hits` to an array of objects and nulls. With `fields`, a list that has one of them will do
 * too. A list that may be hits and is not taken is named in the comment. Fails, and says what it
 * saw, on a shape that it does not know, unless the search has `failed`. */
bool hits_find(struct tree *tree, struct node *response, struct fields_named fields, bool failed,
               struct node *hits, struct comment *comment);

/* Appends the hits in a list: objects, bare texts, pairs of a document and its score, and lists of
 * those for several queries. A null keeps its place. */
void hits_append(struct tree *tree, const struct node *list, struct node *hits);

#endif
