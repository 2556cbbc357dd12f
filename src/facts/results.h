/* The forms in which search results are written. */
#ifndef FACTS_RESULTS_H
#define FACTS_RESULTS_H

#include "base/buffer.h"
#include "toon_cjson.h"

enum results_format {
    RESULTS_JSON,
    RESULTS_TOON,
    RESULTS_TABLE,
    RESULTS_COMPACT,
    RESULTS_DETAILED,
    RESULTS_INJECT,
    RESULTS_FORMATS
};

extern const char *const results_format_names[RESULTS_FORMATS];

/* Appends the first `count` results of rank_entries, with a final newline. They may have any
 * shape, and are as they were when it returns. `error` is already begun. */
bool results_write(cJSON *results, size_t count, enum results_format format, struct buffer *text,
                   struct toon_error *error);

#endif
