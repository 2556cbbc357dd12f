/* A tokenizer.json made ready for counting: one block without pointers, so that it can be stored
 * and mapped. The added tokens, their text and the patterns follow this, and then the vocabulary.
 */
#ifndef TOKENS_HUGGINGFACE_COMPILED_H
#define TOKENS_HUGGINGFACE_COMPILED_H

#include "base/span.h"
#include "tokens/vocabulary.h"
#include "toon.h"

/* Raise it with any change to this layout, to the vocabulary's, or to what is compiled into them.
 */
#define COMPILED_FORMAT "1"

/* SentencePiece writes this for a space. We turn it into one, in the vocabulary and in text. */
#define METASPACE "\xE2\x96\x81"

enum { MOST_PATTERNS = 8 };

/* The build that wrote it, and the file as it then was. */
struct file_stamp {
    char format[56];
    uint64_t device, inode, size;
    int64_t modified[2], changed[2];
};

enum splitting { SPLIT_AT_SEAMS, SPLIT_BY_RULES, SPLIT_BY_PATTERNS };

/* Where the pre-tokenizer puts a space before text that lacks one. */
enum prefixing { PREFIX_NEVER, PREFIX_FIRST, PREFIX_ALWAYS };

/* The normalizer, and then the pre-tokenizer. */
struct steps {
    bool composes, prepends, normalizer_has_metaspace;
    bool pre_tokenizer_has_metaspace, splits_before_spaces, byte_level;
    bool cuttable;     /* wherever split_can_cut says so */
    uint8_t prefixing; /* an enum prefixing */
    uint8_t splitting; /* an enum splitting */
    uint8_t rules;     /* an enum split_rules */
    uint8_t pattern_count;
    bool drops_unmatched[MOST_PATTERNS];
};

static inline bool has_metaspace(const struct steps *steps)
{
    return steps->normalizer_has_metaspace || steps->pre_tokenizer_has_metaspace;
}

struct added_token {
    uint32_t offset;
    uint16_t length;
    bool strips_left, strips_right;
};

/* The tokens are sorted, and those from starts[b] to starts[b + 1] begin with the byte b. */
struct added_set {
    uint32_t offset;
    uint32_t starts[257];
};

/* What is known of two bytes side by side. */
enum {
    PAIR_IN_TOKEN = 1, /* they are inside some token, or a character */
    PAIR_AT_ADDED = 2, /* they are inside some added token, or the first ends one */
};

/* Offsets are from its start. */
struct compiled {
    uint64_t size, checksum; /* of all from the stamp on */
    _Alignas(64) struct file_stamp stamp;
    struct steps steps;
    uint32_t vocabulary;
    uint32_t patterns[MOST_PATTERNS]; /* in PCRE2's syntax, terminated */
    struct added_set added_raw, added_normalized;
    uint8_t pairs[256][256];
};

static inline const void *compiled_at(const struct compiled *compiled, uint32_t offset)
{
    return (const char *)compiled + offset;
}

/* The caller frees the result, whose stamp and checksum are 0. */
struct compiled *compile_tokenizer(struct span json, struct toon_error *error);

#endif
