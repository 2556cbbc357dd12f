/* A source that turns UTF-16 with a byte-order mark into UTF-8, and passes anything else on. */
#ifndef BASE_UTF16_H
#define BASE_UTF16_H

#include <iconv.h>

#include "base/span.h"

#define UTF16_HINT "convert it with: iconv -f UTF-16 -t UTF-8"

enum { UTF16_PORTION = 4096 };

enum utf16_mark { UTF16_UNMARKED, UTF16_LITTLE_ENDIAN, UTF16_BIG_ENDIAN };

/* The byte-order mark that starts the bytes. */
enum utf16_mark utf16_mark_of(struct span bytes);

struct utf16_source {
    struct toon_source raw;
    iconv_t converter; /* NULL unless the source is UTF-16 */
    bool drained;
    uint16_t waiting_count, ready_start, ready_end;
    char waiting[UTF16_PORTION];
    char ready[UTF16_PORTION / 2 * 3]; /* a unit of two bytes can become three */
};

/* Reads two bytes to decide. An ill-formed unit comes out as a byte that is not UTF-8, for the
 * reader to refuse with its place. It needs closing whether or not this succeeds. */
bool utf16_open(struct utf16_source *utf16, struct toon_source *source, struct toon_error *error);
void utf16_close(struct utf16_source *utf16);

#endif
