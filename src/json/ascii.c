#include "json/ascii.h"

#include <string.h>

#include "base/escape.h"
#include "base/vector.h"

enum { BLOCK_BYTES = 4096 };

static char *put_byte(struct ascii_filter *filter, char *to, uint8_t byte)
{
    if (byte < 0x80) {
        *to++ = (char)byte;
    } else if (byte >= 0xC0) {
        filter->missing = byte >= 0xF0 ? 3 : byte >= 0xE0 ? 2 : 1;
        filter->code = byte & 0x3FU >> filter->missing;
    } else {
        filter->code = filter->code << 6 | (byte & 0x3FU);
        if (--filter->missing == 0)
            to = escape_put_unicode(to, filter->code);
    }
    return to;
}

static bool write_escaped(void *context, const char *bytes, size_t size)
{
    struct ascii_filter *const filter = context;
    const char *const end = bytes + size;
    char block[BLOCK_BYTES + VECTOR_SIZE + LONGEST_ESCAPE];
    while (bytes < end) {
        char *to = block;
        while (bytes < end && to < block + BLOCK_BYTES) {
            if ((size_t)(end - bytes) < VECTOR_SIZE || (uint8_t)*bytes >= 0x80) {
                to = put_byte(filter, to, (uint8_t)*bytes++);
                continue;
            }
            const uint64_t ascii = vector_bits(vector_below(vector_load(bytes), 0x80));
            const size_t run = lowest_bit(~ascii);
            memcpy(to, bytes, VECTOR_SIZE);
            to += run;
            bytes += run;
        }
        if (to > block && !filter->sink.write(filter->sink.context, block, (size_t)(to - block)))
            return false;
    }
    return true;
}

struct toon_sink ascii_sink(struct ascii_filter *filter, struct toon_sink sink)
{
    *filter = (struct ascii_filter){ .sink = sink };
    return (struct toon_sink){ write_escaped, filter };
}
