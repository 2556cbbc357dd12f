/* What the kinds of tokenizer have in common: text is split into pieces that are counted one by
 * one, and most pieces come again and again. Text is well-formed UTF-8, starts where a piece
 * starts, and is followed by PADDING. */
#ifndef TOKENS_TOKENIZER_H
#define TOKENS_TOKENIZER_H

#include "base/buffer.h"
#include "base/span.h"
#include "toon_tokens.h"

enum {
    SPLIT_BLOCK = 64,
    SPLIT_BATCH = 512,
    /* More text could change this many pieces at the end, as "we", "'l" would become "we'll". */
    SPLIT_UNSETTLED = 2,
};

/* Piece i runs from bounds[i] to bounds[i + 1]. */
struct pieces {
    size_t count;
    uint32_t bounds[SPLIT_BATCH + SPLIT_BLOCK + 1];
};

enum { STARTS_TEXT = 1, ENDS_TEXT = 2 };

struct tokenizer;
struct cache;

/* The counting calls add to `*tokens`, and return false when memory runs out. */
struct tokenizer_kind {
    /* Finds at least SPLIT_BATCH pieces, or all of them. The text is shorter than 4 GiB. */
    void (*split)(const struct tokenizer *tokenizer, const char *text, size_t length,
                  struct pieces *pieces);

    /* Counts, and remembers, the pieces with these numbers, which had no narrow entry. */
    bool (*count_missed)(struct cache *cache, const char *text, const uint32_t *bounds,
                         const uint16_t *missed, size_t count, uint64_t *tokens);

    /* Counts a piece by the `ends` of the text that it is at; NULL if those make no difference. */
    bool (*count_alone)(struct cache *cache, struct span piece, unsigned ends, uint64_t *tokens);

    /* Whether the text can be counted in two parts that meet at `at`, judging by the character
     * there and the one `before` it alone. */
    bool (*can_cut)(const struct tokenizer *tokenizer, const char *before, const char *at);

    /* In place of `split` and `count_alone`, for a kind that rewrites text before it splits it.
     * Counts from the start of the text, or from a cut, to a cut or the end. */
    bool (*count_part)(struct toon_counter *counter, struct span part, bool starts_text,
                       uint64_t *tokens, struct toon_error *error);
};

extern const struct tokenizer_kind tokens_by_merging, tokens_by_tiling;

/* The patterns that split.h implements, each named for the first tokenizer to have it. */
enum split_rules { RULES_CL100K, RULES_O200K, RULES_QWEN, RULES_MISTRAL, RULES_DEEPSEEK };

struct tokenizer {
    const struct tokenizer_kind *kind;
    const void *vocabulary; /* NULL if this build lacks it */
    enum split_rules rules;
};

/* Room that a kind keeps from piece to piece. */
struct scratch {
    uint32_t *codes;
    uint16_t *symbols;
    size_t code_capacity, symbol_capacity;
};

ALWAYS_INLINE uint32_t take_code(const char **at)
{
    const uint8_t *const bytes = (const uint8_t *)*at;
    const uint32_t lead = bytes[0];
    if (lead < 0x80) {
        *at += 1;
        return lead;
    }
    const uint32_t two = lead << 6 | (bytes[1] & 0x3FU);
    if (lead < 0xE0) {
        *at += 2;
        return two & 0x7FF;
    }
    const uint32_t three = two << 6 | (bytes[2] & 0x3FU);
    *at += lead < 0xF0 ? 3 : 4;
    return lead < 0xF0 ? three & 0xFFFF : (three << 6 | (bytes[3] & 0x3FU)) & 0x1FFFFF;
}

#endif
