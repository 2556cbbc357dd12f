/* Each conversion runs twice: on the vector code from memory, and from a trickling pipe on a twin
 * of the library that has no vector instructions and tiny buffers. The results must agree. */
#ifndef TESTS_FUZZ_TWINS_H
#define TESTS_FUZZ_TWINS_H

#include <stdlib.h>

#include "../unit/trickle.h"
#include "base/buffer.h"

#define REQUIRE(property) ((property) ? (void)0 : abort())

__typeof__(toon_encode) twin_toon_encode;
__typeof__(toon_decode) twin_toon_decode;

/* The text is NULL after a failure. */
struct outcome {
    char *text;
    size_t length;
    struct toon_error error;
};

static inline struct outcome agreed(struct outcome outcome, struct buffer *twin,
                                    const struct toon_error *twin_error)
{
    REQUIRE(outcome.error.status == twin_error->status && outcome.error.line == twin_error->line);
    REQUIRE(!outcome.text || outcome.length == twin->length);
    REQUIRE(!outcome.text || !twin->bytes ||
            memcmp(outcome.text, twin->bytes, outcome.length) == 0);
    buffer_free(twin);
    return outcome;
}

static inline struct outcome encode_twice(const char *json, size_t length,
                                          const struct toon_encode_options *options)
{
    struct outcome outcome;
    outcome.text = toon_encode_buffer(json, length, &outcome.length, options, &outcome.error);
    struct trickle pipe = { json, length, 1 + length % 13, 0 };
    struct buffer twin = { 0 };
    struct toon_error error;
    twin_toon_encode(trickle_source(&pipe), buffer_sink(&twin), options, &error);
    return agreed(outcome, &twin, &error);
}

static inline struct outcome decode_twice(const char *toon, size_t length,
                                          const struct toon_decode_options *options)
{
    struct outcome outcome;
    outcome.text = toon_decode_buffer(toon, length, &outcome.length, options, &outcome.error);
    struct trickle pipe = { toon, length, 1 + length % 13, 0 };
    struct buffer twin = { 0 };
    struct toon_error error;
    twin_toon_decode(trickle_source(&pipe), buffer_sink(&twin), options, &error);
    return agreed(outcome, &twin, &error);
}

#endif
