#include "pack/layout/estimator.h"

#include <math.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/scan.h"
#include "base/utf8.h"

enum { FEWEST_SLICES = 12, SLICE = 512, STRIDE = 8 * SLICE };

uint64_t estimator_count(const struct estimator *estimator, const char *text, size_t length)
{
    struct count_cache *const cache = estimator->cache;
    for (; length > 0 && utf8_is_continuation(*text); length--)
        text++;
    if (length == 0 || error_failed(estimator->error))
        return 0;
    const uint64_t hash = hash_text(cache->seed, text, length);
    struct known_count *const weight = cache->known + hash % COUNT_OF(cache->known);
    if (weight->hash != hash) {
        const size_t last = utf8_boundary(text, length - 1);
        *weight = (struct known_count){ hash, 0 };
        if (!cache->count(cache->counter, text, last + scan_valid_utf8(text + last, length - last),
                          &weight->tokens))
            error_memory(estimator->error);
    }
    return weight->tokens;
}

void estimator_add(struct estimator *estimator, const char *text, size_t length)
{
    const size_t slices = length / STRIDE;
    if (slices < FEWEST_SLICES) {
        estimator->tokens += estimator_count(estimator, text, length);
        return;
    }
    uint64_t tokens = 0;
    /* Uneven steps, so as not to fall in with a period in the text. */
    for (size_t i = 0; i < slices; i++, estimator->slices++) {
        const size_t shift =
            (size_t)(estimator->slices * estimator->slices * 1237 % (STRIDE - SLICE));
        tokens += estimator_count(estimator, text + i * STRIDE + shift, SLICE);
    }
    estimator->tokens += tokens * length / slices / SLICE;
}

static bool add_for_sink(void *context, const char *bytes, size_t size)
{
    estimator_add(context, bytes, size);
    return true;
}

struct toon_sink estimator_sink(struct estimator *estimator)
{
    return (struct toon_sink){ add_for_sink, estimator };
}

/* Six standard errors where slices differ by a quarter, and the words that slicing cuts. */
double estimator_margin(const struct estimator *estimator)
{
    return 1.5 / sqrt((double)estimator->slices + 1) + 0.005;
}
