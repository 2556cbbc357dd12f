/* Counting a text as threads do, but with a cut at every place that allows one. */
#ifndef TESTS_PARTS_H
#define TESTS_PARTS_H

#include <stdlib.h>

#include "tokens/counter.h"

/* The text is padded UTF-8. UINT64_MAX on failure. */
static inline uint64_t count_in_parts(struct toon_counter *counter, const char *text, size_t length,
                                      size_t *parts)
{
    struct meter meter = { .counter = counter };
    struct toon_error error = { .status = TOON_OK };
    *parts = 0;
    for (const char *end = text + length, *cut; end > text; end = cut, ++*parts) {
        struct buffer part = { 0 };
        cut = counter_last_cut(counter, text, end);
        meter.begun = cut > text;
        if (!buffer_append(&part, cut, (size_t)(end - cut)))
            abort();
        meter_add_part(&meter, &(const char *){ part.bytes }, part.bytes + part.length,
                       *parts == 0 ? PART_ENDS_TEXT : PART_AT_CUT, &error);
        buffer_free(&part);
    }
    return error.status == TOON_OK ? meter.tokens : UINT64_MAX;
}

#endif
