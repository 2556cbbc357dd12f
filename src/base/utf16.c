#include "base/utf16.h"

#include <string.h>

#include "base/error.h"
#include "base/source.h"
#include "base/utf8.h"

static void put(struct utf16_source *utf16, uint32_t code_point)
{
    utf16->ready_end += (uint16_t)utf8_encode(code_point, utf16->ready + utf16->ready_end);
}

static void convert_unit(struct utf16_source *utf16, uint16_t unit)
{
    const uint16_t high = utf16->high_surrogate;
    utf16->high_surrogate = is_high_surrogate(unit) ? unit : 0;
    if (high && is_low_surrogate(unit)) {
        put(utf16, join_surrogates(high, unit));
        return;
    }
    if (high)
        put(utf16, high);
    if (!is_high_surrogate(unit))
        put(utf16, unit);
}

static bool convert_more(struct utf16_source *utf16)
{
    uint8_t raw[4096];
    _Static_assert(sizeof raw / 2 * 3 + 8 <= sizeof utf16->ready, "a unit can take three bytes");
    const ptrdiff_t count = source_read_fully(&utf16->raw, (char *)raw, sizeof raw);
    if (count < 0)
        return false;
    utf16->ready_start = utf16->ready_end = 0;
    utf16->drained = (size_t)count < sizeof raw;
    const ptrdiff_t upper = !utf16->big_endian;
    for (ptrdiff_t i = 0; i + 1 < count; i += 2)
        convert_unit(utf16, (uint16_t)(raw[i + upper] << 8 | raw[i + 1 - upper]));
    if (utf16->drained && (count % 2 || utf16->high_surrogate))
        utf16->ready[utf16->ready_end++] = '\xFF';
    return true;
}

static ptrdiff_t read_utf16(void *context, char *bytes, size_t size)
{
    struct utf16_source *const utf16 = context;
    if (utf16->ready_start == utf16->ready_end && !utf16->drained) {
        if (!utf16->converting)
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
    const ptrdiff_t count = source_read_fully(source, utf16->ready, 2);
    if (count < 0)
        return error_system(error, "read the input");
    utf16->raw = *source;
    utf16->drained = count < 2;
    utf16->big_endian = count == 2 && memcmp(utf16->ready, "\xFE\xFF", 2) == 0;
    utf16->converting =
        utf16->big_endian || (count == 2 && memcmp(utf16->ready, "\xFF\xFE", 2) == 0);
    utf16->high_surrogate = 0;
    utf16->ready_start = 0;
    utf16->ready_end = utf16->converting ? 0 : (uint16_t)count;
    if (!utf16->converting && source->seek)
        return source->seek(source->context, -count) || error_system(error, "rewind the input");
    *source = (struct toon_source){ read_utf16, NULL, utf16 };
    return true;
}
