/* The one answer to "is this a table?", for the encoder's survey and for the tree.
 *
 * Rows are compared by a seeded hash of their keys, so none has to be kept. Two different rows
 * pass for alike once in 2^61. */
#ifndef TOON_ENCODE_SHAPE_H
#define TOON_ENCODE_SHAPE_H

#include "base/compiler.h"
#include "base/event.h"
#include "base/hash.h"

struct shape {
    uint64_t keys;  /* one of the values below, or a hash that ignores order */
    uint64_t order; /* a hash that does not; SHAPE_UNORDERED if a key repeats */
};

enum { SHAPE_SCALAR, SHAPE_IRREGULAR, SHAPE_FAILED, SHAPE_ROW_BIT = 4, SHAPE_UNORDERED = 0 };

/* Whether the containers among some values have one shape. */
struct shape_tally {
    uint64_t count;
    struct shape first;
    bool mixed, shuffled;
};

/* The members of an object so far. */
struct shape_members {
    struct shape_tally containers;
    uint64_t sum, order;
    bool irregular, unordered;
};

ALWAYS_INLINE void shape_tally_add(struct shape_tally *tally, struct shape shape)
{
    if (tally->count++ == 0)
        tally->first = shape;
    tally->mixed |= shape.keys != tally->first.keys;
    tally->shuffled |= shape.order != tally->first.order || shape.order == SHAPE_UNORDERED;
}

/* Whether `count` values, whose containers were added, are the rows of a table. */
ALWAYS_INLINE bool shape_is_table(const struct shape_tally *tally, uint64_t count)
{
    return tally->count == count && !tally->mixed && (tally->first.keys & SHAPE_ROW_BIT);
}

enum { FEWEST_KEYED_ROWS = 2 };

ALWAYS_INLINE void shape_add_member(struct shape_members *members, const struct key *key,
                                    struct shape shape)
{
    if (shape.keys == SHAPE_SCALAR) {
        members->sum += key->hash;
    } else {
        shape_tally_add(&members->containers, shape);
        members->sum += hash_mix(key->hash, shape.keys);
        members->order += hash_mix(key->hash, shape.order);
        members->irregular |= shape.keys == SHAPE_IRREGULAR;
        members->unordered |= shape.order == SHAPE_UNORDERED;
    }
    members->order += members->sum;
}

ALWAYS_INLINE struct shape shape_of_object(const struct shape_members *members, uint64_t count)
{
    if (members->irregular || count == 0)
        return (struct shape){ SHAPE_IRREGULAR, SHAPE_UNORDERED };
    return (struct shape){ members->sum | SHAPE_ROW_BIT,
                           members->unordered ? SHAPE_UNORDERED : members->order | 1 };
}

#endif
