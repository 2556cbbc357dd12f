/* TOON to events. */
#ifndef TOON_DECODE_READ_H
#define TOON_DECODE_READ_H

#include "base/event.h"

/* Of the options, this takes those about the input. When lenient, keys may repeat. An error about
 * the input that the consumer records is given the current place. */
bool decode_events(struct toon_source source, struct consumer consumer,
                   const struct toon_decode_options *options, struct toon_error *error);

/* The same, with each number as it is written and not in canonical form. */
bool decode_events_as_spelled(struct toon_source source, struct consumer consumer,
                              const struct toon_decode_options *options, struct toon_error *error);

/* Whether terminated text that opens with a bracket goes on as a header does, and no JSON can. */
bool decode_starts_like_header(const char *text);

#endif
