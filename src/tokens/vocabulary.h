/* A vocabulary as it lies in the binary or a file, and how to look things up in it.
 * vocabulary_build.c makes it with the same functions. Text must be followed by GRAM_BYTES that can
 * be read. */
#ifndef TOKENS_VOCABULARY_H
#define TOKENS_VOCABULARY_H

#include <stdbool.h>

#include "tokens/gram.h"

enum {
    NO_RANK = (1 << 20) - 1,     /* not a token; above every rank */
    UNMERGED_RANK = NO_RANK - 1, /* a token only if it is a whole piece: no merge makes it */
    BUCKET_BITS = 16,
    WHOLE_JOIN_BITS = 20,
    PARTIAL_JOIN_BITS = 17,
};

/* A slot is a gram whose `high` has the rank on top, and the length below that. A token that is
 * too long for it has SLOT_ELSEWHERE as its length there, the true one in the lower bits, and
 * its offset in the long text as `low`. */
enum {
    SLOT_BYTES = 13,
    SLOT_ELSEWHERE = 15,
    SLOT_LENGTH_SHIFT = 40,
    SLOT_RANK_SHIFT = 44,
};

struct bucket {
    uint16_t pilot;  /* chosen to steer the bucket's tokens to slots of their own */
    uint16_t filter; /* has the filter_bits of each of them */
};

/* The hash is perfect, so a look-up reads one bucket and one slot. The text of the long tokens
 * follows the slots. */
struct vocabulary {
    uint32_t slot_count;
    uint16_t longest;   /* token, in bytes */
    bool by_characters; /* merging starts from characters, and one that is no token costs its bytes
                         */
    uint32_t pair_ranks[256][256]; /* every merge starts with these */
    struct bucket buckets[1 << BUCKET_BITS];
    /* Hashed sets of the characters that meet inside some token. A token may hold only a part of
     * a character, and then the byte nearest the meeting stands for it. */
    uint8_t whole_joins[(1 << WHOLE_JOIN_BITS) / 8];
    uint8_t partial_joins[(1 << PARTIAL_JOIN_BITS) / 8];
    _Alignas(64) struct gram slots[];
};

ALWAYS_INLINE struct gram slot_key(const char *text, size_t length)
{
    struct gram gram = gram_of(text, length);
    gram.high |= (uint64_t)length << SLOT_LENGTH_SHIFT;
    return gram;
}

ALWAYS_INLINE uint64_t slot_long_mark(size_t length)
{
    return (uint64_t)SLOT_ELSEWHERE << SLOT_LENGTH_SHIFT | length;
}

ALWAYS_INLINE uint64_t token_hash(const char *text, size_t length)
{
    return length <= SLOT_BYTES ? gram_hash(slot_key(text, length)) : gram_hash_long(text, length);
}

ALWAYS_INLINE size_t bucket_of(uint64_t hash)
{
    return (size_t)(hash >> (64 - BUCKET_BITS));
}

ALWAYS_INLINE size_t slot_of(uint64_t hash, uint16_t pilot, uint32_t slot_count)
{
    const uint64_t steered = (hash ^ pilot) * UINT64_C(0xA24BAED4963EE407) >> 32;
    return (size_t)(steered * slot_count >> 32);
}

ALWAYS_INLINE uint16_t filter_bits(uint64_t hash)
{
    return (uint16_t)(1U << (hash >> 44 & 15) | 1U << (hash >> 40 & 15));
}

/* Most text that is no token is sent to the first slot, which stays in the processor's cache.
 * Hits and misses come in no order, so a branch here, or in lookup_rank, would be mispredicted. */
ALWAYS_INLINE const struct gram *vocabulary_slot(const struct vocabulary *vocabulary, uint64_t hash)
{
    const struct bucket bucket = vocabulary->buckets[bucket_of(hash)];
    const size_t may_be_token = (filter_bits(hash) & ~bucket.filter) == 0;
    return &vocabulary->slots[slot_of(hash, bucket.pilot, vocabulary->slot_count) & -may_be_token];
}

/* A look-up in two halves, so that other work can go on while the slot comes from memory. */
struct lookup {
    struct gram gram;
    const struct gram *slot;
};

/* For text longer than SLOT_BYTES. It does all the work, and gives a gram that matches or not. */
struct lookup lookup_long(const struct vocabulary *vocabulary, const char *text, size_t length);

/* No slot, full or empty, has this gram. */
ALWAYS_INLINE struct lookup lookup_nothing(const struct vocabulary *vocabulary)
{
    return (struct lookup){ { 1, 0 }, vocabulary->slots };
}

ALWAYS_INLINE struct lookup lookup_begin(const struct vocabulary *vocabulary, const char *text,
                                         size_t length)
{
    if (UNLIKELY(length > SLOT_BYTES))
        return lookup_long(vocabulary, text, length);
    const struct gram gram = slot_key(text, length);
    const struct gram *const slot = vocabulary_slot(vocabulary, gram_hash(gram));
    __builtin_prefetch(slot);
    return (struct lookup){ gram, slot };
}

ALWAYS_INLINE uint32_t lookup_rank(struct lookup lookup)
{
    const struct gram slot = *lookup.slot;
    const uint64_t difference = (slot.low ^ lookup.gram.low) | (slot.high ^ lookup.gram.high)
                                                                   << (64 - SLOT_RANK_SHIFT);
    return (uint32_t)(slot.high >> SLOT_RANK_SHIFT) | (NO_RANK & -(uint32_t)(difference != 0));
}

ALWAYS_INLINE uint32_t vocabulary_rank(const struct vocabulary *vocabulary, const char *text,
                                       size_t length)
{
    return lookup_rank(lookup_begin(vocabulary, text, length));
}

ALWAYS_INLINE uint32_t vocabulary_pair_rank(const struct vocabulary *vocabulary, const char *text)
{
    return vocabulary->pair_ranks[(uint8_t)text[0]][(uint8_t)text[1]];
}

ALWAYS_INLINE size_t character_size(char lead)
{
    const uint8_t byte = (uint8_t)lead;
    return (size_t)1 + (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
}

/* Each side is the bytes of a character, as the `low` of its gram, or just one of them. */
ALWAYS_INLINE size_t join_index(uint64_t left, uint64_t right, unsigned bits)
{
    return (size_t)(gram_hash((struct gram){ left << 32 | right, 0 }) >> (64 - bits));
}

/* The first place in well-formed text, between two characters, that no token can lie across; or
 * its length. The text on each side of it merges as it would alone. */
size_t vocabulary_find_seam(const struct vocabulary *vocabulary, const char *text, size_t length);

#endif
