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

/* Looks at every choice for each merge. A bit in `starts` is the start of a part, or the end. */
static size_t merge_short(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    uint32_t choices[MERGE_SHORT_BYTES + 4];
    const size_t pairs = length - 1;
    for (size_t i = 0; i < pairs; i++)
        choices[i] = choice(vocabulary_pair_rank(vocabulary, text + i), i);
    for (size_t i = 0; i < 4; i++)
        choices[pairs + i] = NO_CHOICE;

    uint64_t starts = UINT64_MAX >> (63 - length);
    for (size_t parts = length;; parts--) {
        uint32_t best = NO_CHOICE;
        for (size_t i = 0; i < pairs; i += 4)
            best = smaller(best, smallest_of_four(choices + i));
        if (best >= NO_CHOICE)
            return parts;

        const size_t at = best % (1 << PLACE_BITS);
        const uint64_t earlier = starts & ((UINT64_C(1) << at) - 1);
        uint64_t later = starts & (UINT64_MAX << at << 1);
        const size_t absorbed = lowest_bit(later);
        starts ^= UINT64_C(1) << absorbed;
        later &= later - 1;
        const size_t end = lowest_bit(later);
        later &= later - 1;

        choices[absorbed] = choices[at] = NO_CHOICE;
        if (later)
            choices[at] =
                choice(vocabulary_rank(vocabulary, text + at, lowest_bit(later) - at), at);
        if (earlier) {
            const size_t from = (size_t)(63 - __builtin_clzll(earlier));
            choices[from] = choice(vocabulary_rank(vocabulary, text + from, end - from), from);
        }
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
    return lowest != NO_RANK;
}

/* Takes n log n, where looking at every choice would take hours for a run of megabytes. The size
 * of a part stands at both its ends, to lead to both its neighbours. */
static size_t merge_long(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    struct tournament ranks;
    uint8_t *const sizes = malloc(length);
    if (!sizes || !tournament_open(&ranks, length)) {
        free(sizes);
        return 0;
    }
    memset(sizes, 1, length);
    for (size_t i = 0; i + 1 < length; i++)
        tournament_set(&ranks, i, vocabulary_pair_rank(vocabulary, text + i));

    size_t parts = length;
    for (size_t at; tournament_winner(&ranks, &at); parts--) {
        const size_t absorbed = at + sizes[at], end = absorbed + sizes[absorbed];
        sizes[at] = sizes[end - 1] = (uint8_t)(end - at);
        const uint32_t with_next =
            end < length ? vocabulary_rank(vocabulary, text + at, end + sizes[end] - at) : NO_RANK;
        if (at > 0) {
            const size_t from = at - sizes[at - 1];
            tournament_set(&ranks, from, vocabulary_rank(vocabulary, text + from, end - from));
        }
        tournament_set(&ranks, absorbed, NO_RANK);
        tournament_set(&ranks, at, with_next);
    }
    free(ranks.levels[0]);
    free(sizes);
    return parts;
}

size_t merge_count(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    return length <= MERGE_SHORT_BYTES ? merge_short(vocabulary, text, length)
                                       : merge_long(vocabulary, text, length);
}
