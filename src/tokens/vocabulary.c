#include "tokens/vocabulary.h"

struct lookup lookup_long(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    if (length > vocabulary->longest)
        return lookup_nothing(vocabulary);
    const struct gram *const slot = vocabulary_slot(vocabulary, gram_hash_long(text, length));
    const char *const long_text = (const char *)(vocabulary->slots + vocabulary->slot_count);
    const uint64_t mark = slot->high & ((UINT64_C(1) << SLOT_RANK_SHIFT) - 1);
    if (mark != slot_long_mark(length) || memcmp(long_text + slot->low, text, length) != 0)
        return lookup_nothing(vocabulary);
    return (struct lookup){ *slot, slot };
}

ALWAYS_INLINE unsigned has_join(const uint8_t *set, unsigned bits, uint64_t left, uint64_t right)
{
    const size_t index = join_index(left, right, bits);
    return (unsigned)set[index / 8] >> index % 8 & 1;
}

size_t vocabulary_find_seam(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    const uint8_t *const partial = vocabulary->partial_joins;
    size_t at = character_size(text[0]);
    uint64_t left = gram_of(text, at).low;
    while (at < length) {
        const size_t size = character_size(text[at]);
        const uint64_t right = gram_of(text + at, size).low;
        const uint8_t before = (uint8_t)text[at - 1], after = (uint8_t)text[at];
        if (!(has_join(vocabulary->whole_joins, WHOLE_JOIN_BITS, left, right) |
              has_join(partial, PARTIAL_JOIN_BITS, left, after) |
              has_join(partial, PARTIAL_JOIN_BITS, before, right) |
              has_join(partial, PARTIAL_JOIN_BITS, before, after)))
            break;
        left = right;
        at += size;
    }
    return at;
}
