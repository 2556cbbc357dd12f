/* The steps of the reference, in its order: added tokens, the normalizer, the added tokens that are
 * normalized, and the pre-tokenizer. Each sees only what lies between the earlier ones' tokens. */
#include <stdlib.h>

#include "base/utf8.h"
#include "tokens/bpe.h"
#include "tokens/character.h"
#include "tokens/counter.h"
#include "tokens/huggingface/added.h"
#include "tokens/huggingface/huggingface.h"
#include "tokens/huggingface/normalise.h"
#include "tokens/split.h"

struct hf_scratch {
    struct normaliser normaliser;
    struct buffer prefixed;
    struct matcher matcher;
};

/* What comes before a stretch of text. */
enum start { AFTER_CUT, AFTER_ADDED, AFTER_NOTHING };

struct counting {
    const struct hf_tokenizer *file;
    const struct compiled *compiled;
    struct cache *cache;
    struct hf_scratch *scratch;
    struct toon_error *error;
    uint64_t tokens;
    const char *text; /* where the pieces that wait to be counted start */
    struct pieces pieces;
};

static bool count_waiting(struct counting *c)
{
    const bool counted =
        c->pieces.count == 0 || cache_count(c->cache, c->text, &c->pieces, &c->tokens);
    c->pieces.count = 0;
    return counted || error_memory(c->error);
}

static bool add_piece(struct counting *c, struct span piece)
{
    struct pieces *const pieces = &c->pieces;
    if (pieces->count > 0 &&
        (pieces->count == SPLIT_BATCH || c->text + pieces->bounds[pieces->count] != piece.text) &&
        !count_waiting(c))
        return false;
    if (pieces->count == 0)
        c->text = piece.text;
    pieces->bounds[++pieces->count] = (uint32_t)(span_end(piece) - c->text);
    return true;
}

static bool split_by_patterns(struct counting *c, struct span text, size_t step)
{
    if (text.length == 0)
        return true;
    if (step == c->compiled->steps.pattern_count)
        return add_piece(c, text);
    struct span match;
    for (const char *at = text.text; at < span_end(text); at = span_end(match))
        if (!pattern_find(c->file->patterns[step], &c->scratch->matcher, text, at, &match,
                          c->error) ||
            (!c->compiled->steps.drops_unmatched[step] &&
             !split_by_patterns(c, span_between(at, match.text), step + 1)) ||
            !split_by_patterns(c, match, step + 1))
            return false;
    return true;
}

/* A tokenizer that does not split still merges nothing across two bytes that no token holds. */
static void split_at_seams(const struct compiled *compiled, struct span text, struct pieces *pieces)
{
    const uint8_t *const bytes = (const uint8_t *)text.text;
    size_t count = 0, at = 1;
    for (; at < text.length && count < SPLIT_BATCH; at++) {
        pieces->bounds[count + 1] = (uint32_t)at;
        count += !(compiled->pairs[bytes[at - 1]][bytes[at]] & PAIR_IN_TOKEN);
    }
    if (at == text.length)
        pieces->bounds[++count] = (uint32_t)at;
    pieces->count = count;
}

static bool pre_tokenize(struct counting *c, struct span text, enum start start)
{
    const struct steps *const steps = &c->compiled->steps;
    const bool prefixed = (steps->prefixing == PREFIX_ALWAYS
                               ? start != AFTER_CUT
                               : steps->prefixing == PREFIX_FIRST && start == AFTER_NOTHING) &&
                          *text.text != ' ' &&
                          !(steps->pre_tokenizer_has_metaspace && span_starts(text, METASPACE));
    if (!write_spaces(&c->scratch->prefixed, prefixed, steps->pre_tokenizer_has_metaspace, &text))
        return error_memory(c->error);
    if (steps->splitting == SPLIT_BY_PATTERNS)
        return split_by_patterns(c, text, 0) && count_waiting(c);
    while (text.length > 0) {
        if (steps->splitting == SPLIT_BY_RULES)
            split(&c->file->tokenizer, text.text, text.length, &c->pieces);
        else
            split_at_seams(c->compiled, text, &c->pieces);
        c->text = text.text;
        text = span_inside(text, c->pieces.bounds[c->pieces.count], 0);
        if (!count_waiting(c))
            return false;
    }
    return true;
}

static const char *before_white_space(const char *start, const char *at)
{
    for (const char *before; at > start; at = before) {
        before = start + utf8_boundary(start, (size_t)(at - start) - 1);
        if (!(character_at(before, at).class & CLASS_WHITE))
            break;
    }
    return at;
}

/* Counts the added tokens, and gives each stretch between them that is not empty to `next`. As in
 * the reference, the search goes on inside white space that a token has stripped. */
ALWAYS_INLINE bool part_at_added(struct counting *c, const struct added_set *set, struct span text,
                                 enum start start,
                                 bool (*next)(struct counting *, struct span, enum start))
{
    const char *done = text.text, *at = done, *white_end = done, *const end = span_end(text);
    for (const struct added_token *token;
         (token = added_find(c->compiled, set, span_between(at, end), &at));) {
        const char *const first = token->strips_left ? before_white_space(done, at) : at;
        if (first > done && !next(c, span_between(done, first), start))
            return false;
        c->tokens++;
        start = AFTER_ADDED;
        done = at += token->length;
        if (token->strips_right)
            done = white_end = skip_class(white_end > at ? white_end : at, end, CLASS_WHITE);
    }
    return done == end || next(c, span_between(done, end), start);
}

static bool count_between_added(struct counting *c, struct span text, enum start start)
{
    const struct compiled *const compiled = c->compiled;
    return (normalise(&c->scratch->normaliser, &compiled->steps, start != AFTER_CUT, &text) ||
            error_memory(c->error)) &&
           part_at_added(c, &compiled->added_normalized, text, start, pre_tokenize);
}

static bool count_part(struct toon_counter *counter, struct span part, bool starts_text,
                       uint64_t *tokens, struct toon_error *error)
{
    if (!counter->scratch && !(counter->scratch = calloc(1, sizeof *counter->scratch)))
        return error_memory(error);
    matcher_allow(&counter->scratch->matcher, part.length);
    struct counting c; /* the bounds are too many to clear for each short text */
    c.file = (const struct hf_tokenizer *)counter->cache.tokenizer;
    c.compiled = c.file->compiled;
    c.cache = &counter->cache;
    c.scratch = counter->scratch;
    c.error = error;
    c.tokens = c.pieces.count = c.pieces.bounds[0] = 0;
    const bool counted =
        part_at_added(&c, &c.compiled->added_raw, part, starts_text ? AFTER_NOTHING : AFTER_CUT,
                      count_between_added);
    *tokens += c.tokens;
    return counted;
}

static bool can_cut(const struct tokenizer *tokenizer, const char *before, const char *at)
{
    const struct compiled *const compiled = ((const struct hf_tokenizer *)tokenizer)->compiled;
    const unsigned obstacles =
        PAIR_AT_ADDED | (compiled->steps.splitting == SPLIT_AT_SEAMS ? PAIR_IN_TOKEN : 0);
    return compiled->steps.cuttable &&
           !(compiled->pairs[(uint8_t)at[-1]][(uint8_t)*at] & obstacles) &&
           split_can_cut(tokenizer, before, at);
}

const struct tokenizer_kind tokens_by_file = {
    .count_missed = bpe_count_missed,
    .can_cut = can_cut,
    .count_part = count_part,
};

void hf_scratch_free(struct hf_scratch *scratch)
{
    if (!scratch)
        return;
    normaliser_free(&scratch->normaliser);
    buffer_free(&scratch->prefixed);
    matcher_free(&scratch->matcher);
    free(scratch);
}
