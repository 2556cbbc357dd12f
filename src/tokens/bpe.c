/* Byte pair encoding: the pieces that the cache lacks are looked up, or merged. */
#include "tokens/bpe.h"

#include "tokens/merge.h"
#include "tokens/split.h"

/* The tokens so far, and the pieces that wait to be merged together. */
struct tally {
    struct cache *cache;
    const struct vocabulary *vocabulary;
    uint64_t tokens;
    size_t waiting;
    struct merge_job jobs[MERGE_BATCH];
};

static void merge_waiting(struct tally *tally)
{
    merge_short(tally->vocabulary, tally->jobs, tally->waiting);
    for (const struct merge_job *job = tally->jobs; job < tally->jobs + tally->waiting; job++) {
        cache_remember(tally->cache, job->text, job->length, job->parts);
        tally->tokens += job->parts;
    }
    tally->waiting = 0;
}

/* Counts text that is remembered, or is a token that merging makes. Otherwise returns its rank. */
ALWAYS_INLINE uint32_t add_known(struct tally *tally, const char *text, size_t length)
{
    const size_t count = cache_recall(tally->cache, text, length);
    tally->tokens += count;
    if (count > 0)
        return 0;
    const uint32_t rank = vocabulary_rank(tally->vocabulary, text, length);
    if (rank < UNMERGED_RANK) {
        cache_remember(tally->cache, text, length, 1);
        tally->tokens++;
    }
    return rank;
}

/* An unmerged token counts differently as a piece and inside one, so it is never remembered. */
static bool add_merged(struct tally *tally, const char *text, size_t length, uint32_t rank)
{
    if (length > MERGE_SHORT_BYTES || rank == UNMERGED_RANK) {
        const size_t parts = merge_long(tally->vocabulary, text, length).parts;
        tally->tokens += parts;
        return parts > 0;
    }
    tally->jobs[tally->waiting++] = (struct merge_job){ .text = text, .length = (uint8_t)length };
    if (tally->waiting == MERGE_BATCH)
        merge_waiting(tally);
    return true;
}

/* Scripts without spaces make long pieces that never come again, but the stretches between their
 * seams do. */
static bool add_piece(struct tally *tally, const char *text, size_t length)
{
    uint32_t rank = add_known(tally, text, length);
    tally->tokens += rank == UNMERGED_RANK;
    if (rank != NO_RANK)
        return true;
    if (length <= NARROW_BYTES)
        return add_merged(tally, text, length, rank);
    for (size_t at = 0, size; at < length; at += size) {
        size = vocabulary_find_seam(tally->vocabulary, text + at, length - at);
        rank = size == length ? NO_RANK : add_known(tally, text + at, size);
        if (rank >= UNMERGED_RANK && !add_merged(tally, text + at, size, rank))
            return false;
    }
    return true;
}

bool bpe_count_missed(struct cache *cache, const char *text, const uint32_t *bounds,
                      const uint16_t *missed, size_t count, uint64_t *tokens)
{
    struct tally tally;
    tally.cache = cache;
    tally.vocabulary = cache->tokenizer->vocabulary;
    tally.tokens = tally.waiting = 0;
    for (const uint16_t *miss = missed; miss < missed + count; miss++) {
        const size_t length = bounds[*miss + 1] - bounds[*miss];
        cache_prefetch(cache, text + bounds[*miss], length);
        if (length <= WIDE_BYTES)
            __builtin_prefetch(
                vocabulary_slot(tally.vocabulary, token_hash(text + bounds[*miss], length)));
    }
    for (const uint16_t *miss = missed; miss < missed + count; miss++)
        if (!add_piece(&tally, text + bounds[*miss], bounds[*miss + 1] - bounds[*miss]))
            return false;
    merge_waiting(&tally);
    *tokens += tally.tokens;
    return true;
}

const struct tokenizer_kind tokens_by_merging = { split, bpe_count_missed,
                                                  .can_cut = split_can_cut };
