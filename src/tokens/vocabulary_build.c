#include "tokens/vocabulary_build.h"

#include <stdlib.h>

#include "base/utf8.h"

enum { BUCKETS = 1 << BUCKET_BITS, BUCKET_CAPACITY = 31 };

struct members {
    uint32_t size;
    uint32_t indexes[BUCKET_CAPACITY];
};

/* Spare slots let the last buckets find a place. Fuller buckets need more of them. */
static uint32_t slots_for(uint32_t count)
{
    return count + count / (count <= 4 * BUCKETS ? 64 : 4) + 64;
}

size_t vocabulary_size(const struct span *tokens, uint32_t count)
{
    size_t size = sizeof(struct vocabulary) + slots_for(count) * sizeof(struct gram);
    for (uint32_t i = 0; i < count; i++)
        size += tokens[i].length > SLOT_BYTES ? tokens[i].length : 0;
    const size_t alignment = _Alignof(struct vocabulary);
    return (size + alignment - 1) / alignment * alignment;
}

/* Takes the slots that the pilot leads to, if they are all free and all different. */
static bool try_pilot(uint8_t *taken, uint32_t slot_count, const uint64_t *hashes, uint32_t size,
                      uint16_t pilot)
{
    uint32_t placed = 0;
    while (placed < size && !taken[slot_of(hashes[placed], pilot, slot_count)])
        taken[slot_of(hashes[placed++], pilot, slot_count)] = 1;
    if (placed == size)
        return true;
    while (placed > 0)
        taken[slot_of(hashes[--placed], pilot, slot_count)] = 0;
    return false;
}

static bool place_bucket(struct bucket *bucket, const struct members *members,
                         const struct span *tokens, uint8_t *taken, uint32_t slot_count)
{
    uint64_t hashes[BUCKET_CAPACITY];
    const uint32_t size = members->size;
    for (uint32_t i = 0; i < size; i++) {
        const struct span token = tokens[members->indexes[i]];
        hashes[i] = token_hash(token.text, token.length);
        bucket->filter |= filter_bits(hashes[i]);
    }
    while (!try_pilot(taken, slot_count, hashes, size, bucket->pilot))
        if (++bucket->pilot == 0)
            return false;
    return true;
}

/* The fullest buckets go first, while there is room for them. */
static bool find_pilots(struct vocabulary *vocabulary, const struct span *tokens, uint32_t count,
                        struct members *members, uint8_t *taken)
{
    uint32_t fullest = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct members *const bucket =
            members + bucket_of(token_hash(tokens[i].text, tokens[i].length));
        if (bucket->size == BUCKET_CAPACITY)
            return false;
        bucket->indexes[bucket->size++] = i;
        fullest = bucket->size > fullest ? bucket->size : fullest;
    }
    for (uint32_t size = fullest; size > 0; size--)
        for (size_t i = 0; i < BUCKETS; i++)
            if (members[i].size == size && !place_bucket(vocabulary->buckets + i, members + i,
                                                         tokens, taken, vocabulary->slot_count))
                return false;
    return true;
}

static struct gram *slot_for(struct vocabulary *vocabulary, struct span token)
{
    return vocabulary->slots +
           (vocabulary_slot(vocabulary, token_hash(token.text, token.length)) - vocabulary->slots);
}

static void fill_slots(struct vocabulary *vocabulary, const struct span *tokens, uint32_t count)
{
    char *const long_text = (char *)(vocabulary->slots + vocabulary->slot_count);
    size_t long_length = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct span token = tokens[i];
        struct gram slot = { long_length, slot_long_mark(token.length) };
        if (token.length <= SLOT_BYTES) {
            slot = slot_key(token.text, token.length);
        } else {
            memcpy(long_text + long_length, token.text, token.length);
            long_length += token.length;
        }
        slot.high |= (uint64_t)i << SLOT_RANK_SHIFT;
        *slot_for(vocabulary, token) = slot;
        if (token.length > vocabulary->longest)
            vocabulary->longest = (uint16_t)token.length;
    }
}

enum toon_status vocabulary_build(struct vocabulary *vocabulary, const struct span *tokens,
                                  uint32_t count)
{
    vocabulary->slot_count = slots_for(count);
    for (size_t i = 0; i < (size_t)256 * 256; i++)
        vocabulary->pair_ranks[i / 256][i % 256] = NO_RANK;
    struct members *const members = calloc(BUCKETS, sizeof *members);
    uint8_t *const taken = calloc(vocabulary->slot_count, 1);
    const enum toon_status status = !members || !taken ? TOON_ENOMEM
                                    : find_pilots(vocabulary, tokens, count, members, taken)
                                        ? TOON_OK
                                        : TOON_ELIMIT;
    free(members);
    free(taken);
    if (status == TOON_OK)
        fill_slots(vocabulary, tokens, count);
    return status;
}

static void add_join(uint8_t *set, unsigned bits, uint64_t left, uint64_t right)
{
    const size_t index = join_index(left, right, bits);
    set[index / 8] |= (uint8_t)(1U << index % 8);
}

static void add_joins(struct vocabulary *vocabulary, struct span token)
{
    const char *const text = token.text;
    for (size_t start = 0, at = 1; at < token.length; at++) {
        if (utf8_is_continuation(text[at]))
            continue;
        const size_t size = character_size(text[at]);
        const bool left_whole = !utf8_is_continuation(text[start]) && at - start <= UTF8_MAX_BYTES;
        const bool right_whole = at + size <= token.length;
        const uint64_t left =
            left_whole ? gram_of(text + start, at - start).low : (uint8_t)text[at - 1];
        const uint64_t right = gram_of(text + at, right_whole ? size : 1).low;
        if (left_whole && right_whole)
            add_join(vocabulary->whole_joins, WHOLE_JOIN_BITS, left, right);
        else
            add_join(vocabulary->partial_joins, PARTIAL_JOIN_BITS, left, right);
        start = at;
    }
}

void vocabulary_set_rank(struct vocabulary *vocabulary, struct span token, uint32_t rank)
{
    struct gram *const slot = slot_for(vocabulary, token);
    slot->high &= (UINT64_C(1) << SLOT_RANK_SHIFT) - 1;
    slot->high |= (uint64_t)rank << SLOT_RANK_SHIFT;
    if (token.length == 2)
        vocabulary->pair_ranks[(uint8_t)token.text[0]][(uint8_t)token.text[1]] = rank;
    if (rank < UNMERGED_RANK)
        add_joins(vocabulary, token);
}
