/* The text format: what records say, without their structure. */
#ifndef PACK_PROSE_H
#define PACK_PROSE_H

#include "base/output.h"
#include "tree/tree.h"

/* Writes a paragraph for each of the records in an array. */
void prose_write(const struct node *records, struct output *output);

#endif
