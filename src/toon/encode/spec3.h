/* Steering round what the 3.0 reference decoder misreads, and refusing where there is no way. */
#ifndef TOON_ENCODE_SPEC3_H
#define TOON_ENCODE_SPEC3_H

#include "base/event.h"

/* For text that is not empty. That decoder reads .5 and 1. as numbers, and trims Unicode spaces. */
bool spec3_needs_quotes(const char *text, size_t length);

/* After a bare key, it takes a value such as "slot[3]: e" for the end of a header. */
bool spec3_needs_quoted_key(struct event value);

enum key_use { KEY_OF_FIELD, KEY_OF_ARRAY, KEY_OF_COLUMN };

/* These record an error and return false for what cannot be written. */
bool spec3_check_key(const struct key *key, enum key_use use, struct toon_error *error);
bool spec3_check_number(struct event number, struct toon_error *error);

#endif
