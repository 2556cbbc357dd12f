#include "pack/gauge.h"

#include <math.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/scan.h"
#include "base/utf8.h"

enum { FEWEST_SLICES = 12, SLICE = 512, STRIDE = 8 * SLICE };

uint64_t gauge_count(const struct gauge *gauge, const char *text, size_t length)
{
    struct scale *const scale = gauge->scale;
    for (; length > 0 && utf8_is_continuation(*text); length--)
        text++;
    if (length == 0 || error_failed(gauge->error))
        return 0;
    const uint64_t hash = hash_text(scale->seed, text, length);
    struct weight *const weight = scale->known + hash % COUNT_OF(scale->known);
    if (weight->hash != hash) {
        const size_t last = utf8_boundary(text, length - 1);
        *weight = (struct weight){ hash, 0 };
        if (!scale->count(scale->counter, text, last + scan_valid_utf8(text + last, length - last),
                          &weight->tokens))
            error_memory(gauge->error);
    }
    return weight->tokens;
}

void gauge_add(struct gauge *gauge, const char *text, size_t length)
{
    const size_t slices = length / STRIDE;
    if (slices < FEWEST_SLICES) {
        gauge->tokens += gauge_count(gauge, text, length);
        return;
    }
    uint64_t tokens = 0;
    /* Uneven steps, so as not to fall in with a period in the text. */
    for (size_t i = 0; i < slices; i++, gauge->slices++) {
        const size_t shift = (size_t)(gauge->slices * gauge->slices * 1237 % (STRIDE - SLICE));
        tokens += gauge_count(gauge, text + i * STRIDE + shift, SLICE);
    }
    gauge->tokens += tokens * length / slices / SLICE;
}

static bool add_for_sink(void *context, const char *bytes, size_t size)
{
    gauge_add(context, bytes, size);
    return true;
}

struct toon_sink gauge_sink(struct gauge *gauge)
{
    return (struct toon_sink){ add_for_sink, gauge };
}

/* Six standard errors where slices differ by a quarter, and the words that slicing cuts. */
double gauge_margin(const struct gauge *gauge)
{
    return 1.5 / sqrt((double)gauge->slices + 1) + 0.005;
}
