#include "tokens/merge.h"

#include <stdlib.h>

#include "base/vector.h"

enum {
    PLACE_BITS = 6,
    NO_CHOICE = NO_RANK << PLACE_BITS,
    FAN_OUT = 8,
    MOST_LEVELS = 22, /* enough for any size_t */
};

ALWAYS_INLINE uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE uint32_t smallest_of_four(const uint32_t *values)
{
    return smaller(smaller(values[0], values[1]), smaller(values[2], values[3]));
}

ALWAYS_INLINE uint32_t choice(uint32_t rank, size_t place)
{
    return rank << PLACE_BITS | (uint32_t)place;
}

/* A bit in `starts` is the start of a part, or the end of the text. The choice at a start is the
 * rank of that part with the next. */
struct short_merge {
    struct merge_job *job;
    uint64_t starts;
    /* The look-ups that the last merge began, and the choices they are for. */
    struct lookup with_previous, with_next;
    size_t from, at;
    uint32_t choices[MERGE_SHORT_BYTES + 4];
};

ALWAYS_INLINE size_t character_tokens(const struct vocabulary *vocabulary, const char *text,
                                      size_t size)
{
    return size == 1 || vocabulary_rank(vocabulary, text, size) != NO_RANK ? 1 : size;
}

/* Of the character that has this size, with the next. */
ALWAYS_INLINE uint32_t characters_rank(const struct vocabulary *vocabulary, const char *text,
                                       size_t size)
{
    size += character_size(text[size]);
    return size == 2 ? vocabulary_pair_rank(vocabulary, text)
                     : vocabulary_rank(vocabulary, text, size);
}

static void begin_characters(const struct vocabulary *vocabulary, struct short_merge *merge)
{
    struct merge_job *const job = merge->job;
    for (size_t at = 0, size; at < job->length; at += size) {
        size = character_size(job->text[at]);
        merge->choices[at] = at + size < job->length
                                 ? choice(characters_rank(vocabulary, job->text + at, size), at)
                                 : NO_CHOICE;
        for (size_t i = at + 1; i < at + size; i++) {
            merge->choices[i] = NO_CHOICE;
            merge->starts ^= UINT64_C(1) << i;
        }
        job->parts -= (uint8_t)(size - character_tokens(vocabulary, job->text + at, size));
    }
}

static void begin_short(const struct vocabulary *vocabulary, struct short_merge *merge,
                        struct merge_job *job)
{
    const size_t pairs = (size_t)job->length - 1;
    for (size_t i = 0; i < 4; i++)
        merge->choices[pairs + i] = NO_CHOICE;
    merge->starts = UINT64_MAX >> (63 - job->length);
    merge->with_previous = merge->with_next = lookup_nothing(vocabulary);
    merge->from = merge->at = pairs;
    merge->job = job;
    job->parts = job->length;
    if (vocabulary->by_characters)
        begin_characters(vocabulary, merge);
    else
        for (size_t i = 0; i < pairs; i++)
            merge->choices[i] = choice(vocabulary_pair_rank(vocabulary, job->text + i), i);
}

ALWAYS_INLINE bool merge_once(const struct vocabulary *vocabulary, struct short_merge *merge)
{
    uint32_t *const choices = merge->choices;
    const char *const text = merge->job->text;
    choices[merge->from] = choice(lookup_rank(merge->with_previous), merge->from);
    choices[merge->at] = choice(lookup_rank(merge->with_next), merge->at);
    uint32_t best = NO_CHOICE;
    for (size_t i = 0; i + 1 < merge->job->length; i += 4)
        best = smaller(best, smallest_of_four(choices + i));
    if (best >= choice(UNMERGED_RANK, 0))
        return false;

    const size_t at = best % (1 << PLACE_BITS);
    const uint64_t earlier = merge->starts & ((UINT64_C(1) << at) - 1);
    uint64_t later = merge->starts & (UINT64_MAX << at << 1);
    const size_t absorbed = lowest_bit(later);
    later &= later - 1;
    const size_t end = lowest_bit(later);
    later &= later - 1;

    merge->starts ^= UINT64_C(1) << absorbed;
    merge->job->parts--;
    choices[absorbed] = NO_CHOICE;
    merge->at = at;
    merge->from = earlier ? (size_t)(63 - __builtin_clzll(earlier)) : absorbed;
    merge->with_next = later ? lookup_begin(vocabulary, text + at, lowest_bit(later) - at)
                             : lookup_nothing(vocabulary);
    merge->with_previous = earlier ? lookup_begin(vocabulary, text + merge->from, end - merge->from)
                                   : lookup_nothing(vocabulary);
    return true;
}

void merge_short(const struct vocabulary *vocabulary, struct merge_job *jobs, size_t count)
{
    struct short_merge merges[MERGE_BATCH], *active[MERGE_BATCH];
    for (size_t i = 0; i < count; i++) {
        begin_short(vocabulary, &merges[i], &jobs[i]);
        active[i] = &merges[i];
    }
    while (count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (merge_once(vocabulary, active[i]))
                active[kept++] = active[i];
        count = kept;
    }
}

/* Level 0 has a rank for each byte, and each level above has the lowest of each group below. The
 * top is a single group. */
struct tournament {
    uint32_t *levels[MOST_LEVELS];
    size_t height;
};

static uint32_t group_lowest(const uint32_t *level, size_t group)
{
    const uint32_t *const ranks = level + group * FAN_OUT;
    return smaller(smallest_of_four(ranks), smallest_of_four(ranks + 4));
}

/* Every rank starts as NO_RANK. Freeing the first level frees them all. */
static bool tournament_open(struct tournament *tournament, size_t length)
{
    size_t offsets[MOST_LEVELS], total = 0, height = 0;
    do {
        offsets[height++] = total;
        length = (length + FAN_OUT - 1) / FAN_OUT;
        total += length * FAN_OUT;
    } while (length > 1);

    uint32_t *const ranks = calloc(total, sizeof *ranks);
    if (!ranks)
        return false;
    for (size_t i = 0; i < total; i++)
        ranks[i] = NO_RANK;
    for (size_t i = 0; i < height; i++)
        tournament->levels[i] = ranks + offsets[i];
    tournament->height = height;
    return true;
}

static void tournament_set(struct tournament *tournament, size_t at, uint32_t rank)
{
    for (size_t i = 0; i < tournament->height && tournament->levels[i][at] != rank; i++) {
        tournament->levels[i][at] = rank;
        at /= FAN_OUT;
        rank = group_lowest(tournament->levels[i], at);
    }
}

/* Finds the leftmost of the lowest rank, if anything is left to merge. */
static bool tournament_winner(const struct tournament *tournament, size_t *winner)
{
    const uint32_t lowest = group_lowest(tournament->levels[tournament->height - 1], 0);
    size_t at = 0;
    for (size_t i = tournament->height; i-- > 0;)
        for (at *= FAN_OUT; tournament->levels[i][at] != lowest;)
            at++;
    *winner = at;
    return lowest < UNMERGED_RANK;
}

/* The size of a part stands at both its ends, to lead to both its neighbours. One that is too
 * large for a byte has 0 there, and stands just inside. */
ALWAYS_INLINE void set_size(uint8_t *sizes, size_t at, size_t end)
{
    const uint16_t size = (uint16_t)(end - at);
    sizes[at] = sizes[end - 1] = size <= UINT8_MAX ? (uint8_t)size : 0;
    if (UNLIKELY(size > UINT8_MAX)) {
        memcpy(sizes + at + 1, &size, sizeof size);
        memcpy(sizes + end - 1 - sizeof size, &size, sizeof size);
    }
}

ALWAYS_INLINE size_t size_from(const uint8_t *sizes, size_t at)
{
    uint16_t size = sizes[at];
    if (UNLIKELY(size == 0))
        memcpy(&size, sizes + at + 1, sizeof size);
    return size;
}

ALWAYS_INLINE size_t size_before(const uint8_t *sizes, size_t end)
{
    uint16_t size = sizes[end - 1];
    if (UNLIKELY(size == 0))
        memcpy(&size, sizes + end - 1 - sizeof size, sizeof size);
    return size;
}

/* Returns the tokens that the text has before any merge. */
static size_t begin_long(const struct vocabulary *vocabulary, const char *text, size_t length,
                         uint8_t *sizes, struct tournament *ranks)
{
    memset(sizes, 1, length);
    if (!vocabulary->by_characters) {
        for (size_t i = 0; i + 1 < length; i++)
            tournament_set(ranks, i, vocabulary_pair_rank(vocabulary, text + i));
        return length;
    }
    size_t parts = 0;
    for (size_t at = 0, size; at < length; at += size) {
        size = character_size(text[at]);
        set_size(sizes, at, at + size);
        parts += character_tokens(vocabulary, text + at, size);
        if (at + size < length)
            tournament_set(ranks, at, characters_rank(vocabulary, text + at, size));
    }
    return parts;
}

/* Takes n log n, where looking at every choice would take hours for a run of megabytes. */
struct merged merge_long(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    struct tournament ranks;
    uint8_t *const sizes = malloc(length);
    if (!sizes || !tournament_open(&ranks, length)) {
        free(sizes);
        return (struct merged){ 0 };
    }
    size_t parts = begin_long(vocabulary, text, length, sizes, &ranks);
    for (size_t at; tournament_winner(&ranks, &at); parts--) {
        const size_t absorbed = at + size_from(sizes, at);
        const size_t end = absorbed + size_from(sizes, absorbed);
        set_size(sizes, at, end);
        const uint32_t with_next =
            end < length ? vocabulary_rank(vocabulary, text + at, end + size_from(sizes, end) - at)
                         : NO_RANK;
        if (at > 0) {
            const size_t from = at - size_before(sizes, at);
            tournament_set(&ranks, from, vocabulary_rank(vocabulary, text + from, end - from));
        }
        tournament_set(&ranks, absorbed, NO_RANK);
        tournament_set(&ranks, at, with_next);
    }
    const struct merged merged = { parts, size_from(sizes, 0) };
    free(ranks.levels[0]);
    free(sizes);
    return merged;
}
