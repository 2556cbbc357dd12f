/* No piece of the vocabularies lies across the edge of a word, of ASCII digits, or of white space;
 * and all groups of up to three digits are pieces. What is left to keep whole is a space with what
 * it marks, an apostrophe with its word, and whatever normalising may change. */
#include "tokens/block.h"
#include "tokens/claude/claude.h"

#define BIT(edge) (1U << EDGE_##edge)

enum {
    GROUP_DIGITS = 3,
    SOLID = BIT(DIGIT) | BIT(INERT),
    SIGNS = BIT(PUNCTUATION) | BIT(APOSTROPHE)
};

/* What may start a stretch after each kind of character. */
static const uint16_t may_follow[] = {
    [EDGE_LETTER] = SOLID | SIGNS | BIT(SPACE) | BIT(BREAK),
    [EDGE_DIGIT] = BIT(LETTER) | BIT(INERT) | SIGNS | BIT(BREAK),
    [EDGE_INERT] = BIT(LETTER) | SOLID | SIGNS | BIT(BREAK),
    [EDGE_PUNCTUATION] = BIT(LETTER) | SOLID | BIT(BREAK),
    [EDGE_APOSTROPHE] = SOLID | BIT(BREAK),
    [EDGE_SPACE] = SOLID,
    [EDGE_BREAK] = BIT(LETTER) | SOLID | SIGNS,
};

/* A word takes in the space before it, unless one of these is before that. */
enum { KEEPS_SPACE = SOLID | BIT(SPACE) | BIT(BREAK) };

ALWAYS_INLINE unsigned take_edge(const struct claude_vocabulary *vocabulary, const char **at)
{
    const uint32_t code = take_code(at);
    return code == '\r' && **at == '\n' ? EDGE_BREAK : facts_of(vocabulary, code).edge;
}

/* The rules in full. */
ALWAYS_INLINE const char *first_cut(const struct claude_vocabulary *vocabulary, const char *at,
                                    const char *end)
{
    unsigned earlier = EDGE_UNSTABLE, last = take_edge(vocabulary, &at);
    /* After an unstable character, digits may go on from earlier ones. */
    size_t digits = last == EDGE_DIGIT ? 1 : GROUP_DIGITS + 1;
    for (const char *next = at; at < end; at = next) {
        unsigned edge = take_edge(vocabulary, &next);
        const unsigned allowed =
            may_follow[last] |
            (last == EDGE_SPACE && KEEPS_SPACE >> earlier & 1 ? BIT(LETTER) : 0) |
            (digits == GROUP_DIGITS ? BIT(DIGIT) : 0);
        if (allowed >> edge & 1)
            break;
        digits = edge == EDGE_DIGIT ? digits + 1 : GROUP_DIGITS + 1;
        if (edge == EDGE_VOWEL_MARK)
            edge = last == EDGE_LETTER ? EDGE_LETTER : EDGE_UNSTABLE;
        earlier = last;
        last = edge;
    }
    return at;
}

/* The same for a block, with all that is not ASCII taken as unstable. */
ALWAYS_INLINE uint64_t cuts_in_block(const char *text, size_t length)
{
    const struct byte_masks block = classify(text);
    uint64_t tabs = 0, line_feeds = 0, printable = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < SPLIT_BLOCK; i += VECTOR_SIZE) {
        const vector bytes = vector_load(text + i);
        tabs |= bits_at(vector_is(bytes, '\t'), i);
        line_feeds |= bits_at(vector_is(bytes, '\n'), i);
        printable |= bits_at(within(bytes, ' ', '~'), i);
    }
    const uint64_t letters = block.letters, digits = block.digits, spaces = block.spaces;
    const uint64_t breaks = tabs | line_feeds | (block.newlines & line_feeds >> 1);
    const uint64_t stable = printable | breaks, signs = printable & ~(letters | digits | spaces);
    const uint64_t doubtful_digits = digits & ~(digits + (run_starts(digits) & ~stable << 1));
    const uint64_t cuts =
        (letters << 1 & stable & ~letters) | (digit_starts(digits) & ~doubtful_digits) |
        ((digits | breaks) << 1 & (letters | signs)) | ((digits | signs) << 1 & breaks) |
        (letters &
         ((signs & ~block.apostrophes) << 1 | (spaces << 1 & (digits | spaces | breaks) << 2)));
    /* The rules in full find more cuts around other characters. */
    const uint64_t obstacles = block.non_ascii | (length < SPLIT_BLOCK ? UINT64_C(1) << length : 0);
    return cuts & (obstacles - 1) & ~obstacles & ~UINT64_C(1);
}

void claude_split(const struct tokenizer *tokenizer, const char *text, size_t length,
                  struct pieces *pieces)
{
    size_t count = 0, at = 0;
    pieces->bounds[0] = 0;
    while (at < length && count < SPLIT_BATCH) {
        const uint64_t cuts =
            starts_with_ascii(text + at) ? cuts_in_block(text + at, length - at) : 0;
        if (cuts) {
            count += write_bounds(pieces->bounds + count + 1, at, cuts);
            at += (size_t)(63 - __builtin_clzll(cuts));
        } else {
            at = (size_t)(first_cut(tokenizer->vocabulary, text + at, text + length) - text);
            pieces->bounds[++count] = (uint32_t)at;
        }
    }
    pieces->count = count;
}

bool claude_can_cut(const struct tokenizer *tokenizer, const char *before, const char *at)
{
    return take_edge(tokenizer->vocabulary, &before) == EDGE_LETTER &&
           may_follow[EDGE_LETTER] >> take_edge(tokenizer->vocabulary, &at) & 1;
}
