/* The text format: what records say, without their structure. */
#ifndef PACK_PROSE_H
#define PACK_PROSE_H

#include "pack/values.h"

/* Appends a paragraph for each of the records in an array. */
bool prose_write(const cJSON *records, struct buffer *text, struct toon_error *error);

#endif
