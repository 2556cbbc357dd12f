/* Why plain TOON cannot write an array of records as a table. */
#ifndef PACK_EXPLAIN_H
#define PACK_EXPLAIN_H

#include "pack/values.h"

/* Gives the listener a finding for each of the first few such arrays. */
bool explain_arrays(const cJSON *data, const struct toon_listener *listener,
                    struct toon_error *error);

#endif
