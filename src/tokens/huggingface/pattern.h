/* The patterns that tokens/split.h does not implement, which PCRE2 matches. */
#ifndef TOKENS_HUGGINGFACE_PATTERN_H
#define TOKENS_HUGGINGFACE_PATTERN_H

#include "base/buffer.h"
#include "base/match_work.h"
#include "base/span.h"

struct pattern;

/* Room for one thread's matches. Zeroed is empty, and it must not move once it is used. */
struct matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    struct match_work work;
};

/* Allows the matches that follow as much work as a text of this length can need. */
void matcher_allow(struct matcher *matcher, size_t length);

/* Appends a Split's pattern in PCRE2's syntax, and a NUL. */
bool pattern_translate(struct span pattern, bool literal, struct buffer *out,
                       struct toon_error *error);

/* NULL on failure. */
struct pattern *pattern_open(const char *translated, struct toon_error *error);
void pattern_close(struct pattern *pattern);

/* The first match from `from` on, which is never empty; or else the empty span at the text's end.
 */
bool pattern_find(const struct pattern *pattern, struct matcher *matcher, struct span text,
                  const char *from, struct span *match, struct toon_error *error);
void matcher_free(struct matcher *matcher);

#endif
