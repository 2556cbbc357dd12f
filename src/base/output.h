/* A buffer in front of a sink. Writing cannot fail: a sink's failure goes to the shared error,
 * which stops the reader at its next refill, and later bytes are dropped. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include <string.h>

#include "base/error.h"

enum {
    OUTPUT_ROOM = 256,    /* what output_room promises */
    OUTPUT_STRETCH = 4096 /* what output_begin_stretch promises */
};

struct output {
    char *at, *limit;
    char *bytes;
    uint64_t flushed; /* the offset of bytes[0] in the stream */
    struct toon_sink sink;
    struct toon_error *error;
};

/* It needs closing whether or not this succeeds. */
bool output_open(struct output *output, struct toon_sink sink, struct toon_error *error);

/* Flushes, unless something has failed. Returns whether all went well. */
bool output_close(struct output *output);

void output_flush(struct output *output);
void output_bytes(struct output *output, const char *bytes, size_t length);
void output_repeat(struct output *output, char byte, size_t count);
void output_count(struct output *output, uint64_t count);

static inline uint64_t output_offset(const struct output *output)
{
    return output->flushed + (uint64_t)(output->at - output->bytes);
}

ALWAYS_INLINE bool output_is_full(const struct output *output)
{
    return UNLIKELY(output->at > output->limit);
}

/* Where up to OUTPUT_ROOM bytes may be written, before `at` is moved past them. */
ALWAYS_INLINE char *output_room(struct output *output)
{
    if (output_is_full(output))
        output_flush(output);
    return output->at;
}

/* The next OUTPUT_STRETCH bytes stay in the buffer, where they can still be changed. */
ALWAYS_INLINE void output_begin_stretch(struct output *output)
{
    if (UNLIKELY(output->limit - output->at < OUTPUT_STRETCH))
        output_flush(output);
}

ALWAYS_INLINE void output_byte(struct output *output, char byte)
{
    char *const at = output_room(output);
    *at = byte;
    output->at = at + 1;
}

enum { SHORT_TEXT = 64 };

/* Copies up to SHORT_TEXT bytes of padded text in whole vectors. Returns their end. */
ALWAYS_INLINE char *copy_short(char *to, const char *text, size_t length)
{
    memcpy(to, text, SHORT_TEXT / 2);
    if (length > SHORT_TEXT / 2)
        memcpy(to + SHORT_TEXT / 2, text + SHORT_TEXT / 2, SHORT_TEXT / 2);
    return to + length;
}

/* A newline and `spaces` spaces. */
ALWAYS_INLINE void output_new_line(struct output *output, size_t spaces)
{
    char *const at = output_room(output);
    *at = '\n';
    if (LIKELY(spaces <= SHORT_TEXT / 2)) {
        memset(at + 1, ' ', SHORT_TEXT / 2);
        output->at = at + 1 + spaces;
    } else {
        output->at = at + 1;
        output_repeat(output, ' ', spaces);
    }
}

#endif
