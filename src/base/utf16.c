#include "base/utf16.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/source.h"

enum utf16_mark utf16_mark_of(struct span bytes)
{
    if (span_starts(bytes, "\xFF\xFE"))
        return UTF16_LITTLE_ENDIAN;
    return span_starts(bytes, "\xFE\xFF") ? UTF16_BIG_ENDIAN : UTF16_UNMARKED;
}

static bool convert_more(struct utf16_source *utf16)
{
    const size_t room = sizeof utf16->waiting - utf16->waiting_count;
    const ptrdiff_t count =
        source_read_fully(&utf16->raw, utf16->waiting + utf16->waiting_count, room);
    if (count < 0)
        return false;
    utf16->drained = (size_t)count < room;
    char *from = utf16->waiting, *to = utf16->ready;
    size_t left = utf16->waiting_count + (size_t)count, space = sizeof utf16->ready;
    while (iconv(utf16->converter, &from, &left, &to, &space) == SIZE_MAX &&
           (errno == EILSEQ || utf16->drained)) {
        const size_t unit = left < 2 ? left : 2;
        from += unit, left -= unit;
        *to++ = '\xFF', space--;
    }
    memmove(utf16->waiting, from, left);
    utf16->waiting_count = (uint16_t)left;
    utf16->ready_start = 0;
    utf16->ready_end = (uint16_t)(to - utf16->ready);
    return true;
}

static ptrdiff_t read_utf16(void *context, char *bytes, size_t size)
{
    struct utf16_source *const utf16 = context;
    if (utf16->ready_start == utf16->ready_end && !utf16->drained) {
        if (!utf16->converter)
            return utf16->raw.read(utf16->raw.context, bytes, size);
        if (!convert_more(utf16))
            return -1;
    }
    const size_t ready = (size_t)(utf16->ready_end - utf16->ready_start);
    const size_t count = size < ready ? size : ready;
    memcpy(bytes, utf16->ready + utf16->ready_start, count);
    utf16->ready_start += (uint16_t)count;
    return (ptrdiff_t)count;
}

bool utf16_open(struct utf16_source *utf16, struct toon_source *source, struct toon_error *error)
{
    utf16->converter = NULL;
    const ptrdiff_t count = source_read_fully(source, utf16->ready, 2);
    if (count < 0)
        return error_system(error, "read the input");
    const enum utf16_mark mark = utf16_mark_of((struct span){ utf16->ready, (size_t)count });
    if (mark != UTF16_UNMARKED) {
        iconv_t converter = iconv_open("UTF-8", mark == UTF16_BIG_ENDIAN ? "UTF-16BE" : "UTF-16LE");
        if ((intptr_t)converter == -1)
            return error_system(error, "convert from UTF-16");
        utf16->converter = converter;
    } else if (source->seek) {
        return source->seek(source->context, -count) || error_system(error, "rewind the input");
    }
    utf16->raw = *source;
    utf16->drained = count < 2;
    utf16->waiting_count = utf16->ready_start = 0;
    utf16->ready_end = utf16->converter ? 0 : (uint16_t)count;
    *source = (struct toon_source){ read_utf16, NULL, utf16 };
    return true;
}

void utf16_close(struct utf16_source *utf16)
{
    if (utf16->converter)
        iconv_close(utf16->converter);
}
