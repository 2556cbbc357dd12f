/* The keys of an object, in order, to find repeats in constant time.
 *
 * A set remembers the keys of the object before, because the next one usually has the same. As
 * long as it does, a key costs one comparison: it needs no hash and no copy, and cannot be a
 * repeat. */
#ifndef BASE_KEYS_H
#define BASE_KEYS_H

#include "base/buffer.h"
#include "base/compiler.h"
#include "base/event.h"

/* Open addressing. Part of the hash is kept here, to spare a visit to each key that is passed. */
struct key_slot {
    uint32_t number; /* one more than the key's index; 0 if the slot is free */
    uint32_t tag;
};

/* Zeroed, with a seed from hash_seed, it is empty. */
struct key_set {
    struct key *keys;
    size_t count;      /* the keys of this object, */
    size_t remembered; /* and with them the ones expected to follow */
    size_t capacity;
    uint64_t seed;
    struct buffer text;
    struct key_slot *slots;
    size_t slot_count, slot_capacity;
    size_t indexed; /* how many keys are in `slots` */
};

/* Makes a key of the text, without a hash. */
void key_describe(struct key *key, const char *text, size_t length);

static inline void key_set_restart(struct key_set *set)
{
    set->count = 0;
}

#define KEYS_WORTH_EXPECTING BUFFER_SIZE(1024, 4)

/* For a caller that does not look for repeats: forgets keys once there are many. */
static inline void key_set_limit(struct key_set *set)
{
    if (set->count >= KEYS_WORTH_EXPECTING)
        key_set_restart(set);
}

/* The key that is likely to come next, or NULL. If it does come, the caller accepts it. */
static inline struct key *key_set_expected(const struct key_set *set)
{
    return set->count < set->remembered ? set->keys + set->count : NULL;
}

static inline void key_set_accept_expected(struct key_set *set)
{
    set->count++;
}

/* These return NULL when memory runs out. A key's address lasts until the next is added.
 * key_set_add returns the earlier key for a repeat, and leaves `count` as it was. */
struct key *key_set_add(struct key_set *set, const char *text, size_t length);
struct key *key_set_add_even_if_repeated(struct key_set *set, const char *text, size_t length);

/* NULL if this object has no such key. */
struct key *key_set_find(struct key_set *set, const char *text, size_t length);

void key_set_free(struct key_set *set);

enum { KEY_SETS_A_LEVEL = 16 };

/* A set for each open object. Each level of nesting has several, chosen by the way to the object,
 * so that siblings of different kinds do not spoil each other's memory. */
struct key_memory {
    struct key_set **levels;
    size_t level_count;
    uint64_t seed;
};

void key_memory_open(struct key_memory *memory);
void key_memory_close(struct key_memory *memory);
bool key_memory_add_level(struct key_memory *memory, size_t depth);

/* The way to the member that `set` took last, given the way to its object. The root's is 0. */
static inline uint8_t key_way(uint8_t way, const struct key_set *set)
{
    return (uint8_t)((way * 5U + set->count) % KEY_SETS_A_LEVEL);
}

/* An empty set for an object, or NULL when memory runs out. */
static inline struct key_set *key_memory_enter(struct key_memory *memory, size_t depth, uint8_t way)
{
    if ((depth >= memory->level_count || !memory->levels[depth]) &&
        !key_memory_add_level(memory, depth))
        return NULL;
    struct key_set *const set = memory->levels[depth] + way;
    key_set_restart(set);
    return set;
}

/* Frees the keys of a huge object, or memory would grow with the objects that are closed. */
static inline void key_memory_leave(struct key_set *set)
{
    if (set->capacity * sizeof *set->keys + set->text.capacity > 2 << 20)
        key_set_free(set);
}

#endif
