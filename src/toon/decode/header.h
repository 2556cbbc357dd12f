/* Telling a header from a field and a scalar, and reading its `[N]{fields}:`. */
#ifndef TOON_DECODE_HEADER_H
#define TOON_DECODE_HEADER_H

#include "base/literal.h"
#include "toon/decode/decoder.h"

enum line_kind { LINE_FAILED, LINE_SCALAR, LINE_FIELD, LINE_HEADER };

struct header {
    uint64_t count; /* UINT64_MAX for one too large, which no input can meet */
    char delimiter;
    bool keyed;
    size_t leaves; /* 0 without a field list, which goes to decoder->columns */
};

/* Looks at the rest of the line, and gives the length before the colon or the bracket. */
enum line_kind header_classify(struct decoder *decoder, size_t *key_length);

/* `[3]:` is most of the headers there are. */
ALWAYS_INLINE bool header_is_short(const char *at)
{
    return at[0] == '[' && is_digit(at[1]) && at[2] == ']' && at[3] == ':';
}

bool header_read_slowly(struct decoder *decoder, size_t depth, struct header *header);

/* From the bracket of a LINE_HEADER to past its colon, for a value inside `depth` containers. */
ALWAYS_INLINE bool header_read(struct decoder *decoder, size_t depth, struct header *header)
{
    const char *const at = decoder->input.at;
    if (!header_is_short(at))
        return header_read_slowly(decoder, depth, header);
    *header = (struct header){ .count = (uint64_t)(at[1] - '0'), .delimiter = ',' };
    decoder->input.at = at + 4;
    return true;
}

#endif
