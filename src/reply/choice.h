/* Choosing the answer among a reply's candidates, and naming those that are set aside. */
#ifndef REPLY_CHOICE_H
#define REPLY_CHOICE_H

#include "reply/reader.h"

/* Leaves the answer in reader->found, with its value in the shape of the schema's root, and its
 * fault if it has one. If there is none, that is the fault, and `first` is NULL. */
void choose_answer(struct reader *reader);

/* The rows of the outermost tables in a value; or if it has none, the items of its arrays. */
size_t count_rows(const struct node *value);

#endif
