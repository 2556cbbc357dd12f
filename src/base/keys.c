#include "base/keys.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/hash.h"
#include "base/literal.h"

enum {
    FEW_KEYS = 24 /* up to here, comparing hashes in a row beats keeping a table */
};

void key_describe(struct key *key, const char *text, size_t length)
{
    const bool bare = is_identifier(text, length);
    *key = (struct key){ .text = text,
                         .length = (uint32_t)length,
                         .clean = bare || !escape_is_needed(text, length),
                         .bare = bare };
}

static bool has_text(const struct key *key, const char *text, size_t length)
{
    return key->length == length && memcmp(key->text, text, length) == 0;
}

static uint32_t tag_of(uint64_t hash)
{
    return (uint32_t)(hash >> 32);
}

static void index_key(struct key_set *set, size_t index)
{
    const uint64_t hash = set->keys[index].hash;
    size_t slot = (size_t)hash & (set->slot_count - 1);
    while (set->slots[slot].number)
        slot = (slot + 1) & (set->slot_count - 1);
    set->slots[slot] = (struct key_slot){ (uint32_t)index + 1, tag_of(hash) };
}

/* Without memory for the table, searches are slow but still right. */
static bool update_index(struct key_set *set)
{
    if (set->indexed == 0 || set->count * 2 > set->slot_count) {
        size_t slot_count = 128;
        while (slot_count < set->count * 3)
            slot_count *= 2;
        struct key_slot *const slots =
            array_grow(set->slots, &set->slot_capacity, slot_count, sizeof *slots);
        if (!slots)
            return false;
        set->slots = memset(slots, 0, slot_count * sizeof *slots);
        set->slot_count = slot_count;
        set->indexed = 0;
    }
    while (set->indexed < set->count)
        index_key(set, set->indexed++);
    return true;
}

static struct key *search(struct key_set *set, const char *text, size_t length, uint64_t hash)
{
    if (set->count <= FEW_KEYS || !update_index(set)) {
        for (size_t i = 0; i < set->count; i++)
            if (set->keys[i].hash == hash && has_text(set->keys + i, text, length))
                return set->keys + i;
        return NULL;
    }
    const size_t mask = set->slot_count - 1;
    for (size_t i = (size_t)hash & mask; set->slots[i].number; i = (i + 1) & mask) {
        const struct key_slot slot = set->slots[i];
        if (slot.tag == tag_of(hash) && slot.number <= set->count &&
            has_text(set->keys + slot.number - 1, text, length))
            return set->keys + slot.number - 1;
    }
    return NULL;
}

struct key *key_set_find(struct key_set *set, const char *text, size_t length)
{
    return search(set, text, length, hash_text(set->seed, text, length));
}

static void forget_expected(struct key_set *set)
{
    if (set->count == set->remembered)
        return;
    set->text.length = (size_t)(set->keys[set->count].text - set->text.bytes);
    set->remembered = set->count;
    if (set->indexed > set->count)
        set->indexed = 0;
}

static bool store_text(struct key_set *set, const char *text, size_t length)
{
    const size_t capacity = set->text.capacity;
    if (!buffer_append(&set->text, text, length))
        return false;
    if (set->text.capacity != capacity) {
        const char *moved = set->text.bytes;
        for (size_t i = 0; i < set->count; moved += set->keys[i++].length)
            set->keys[i].text = moved;
    }
    return true;
}

static struct key *append(struct key_set *set, const char *text, size_t length, uint64_t hash)
{
    forget_expected(set);
    if (set->count >= UINT32_MAX)
        return NULL;
    struct key *const keys = array_grow(set->keys, &set->capacity, set->count + 1, sizeof *keys);
    if (!keys)
        return NULL;
    set->keys = keys;
    if (!store_text(set, text, length))
        return NULL;
    key_describe(keys + set->count, text, length);
    keys[set->count].text = set->text.bytes + set->text.length - length;
    keys[set->count].hash = hash;
    set->remembered = ++set->count;
    return keys + set->count - 1;
}

struct key *key_set_add(struct key_set *set, const char *text, size_t length)
{
    if (set->count < set->remembered && has_text(set->keys + set->count, text, length))
        return set->keys + set->count++;
    const uint64_t hash = hash_text(set->seed, text, length);
    struct key *const earlier = search(set, text, length, hash);
    return earlier ? earlier : append(set, text, length, hash);
}

struct key *key_set_add_even_if_repeated(struct key_set *set, const char *text, size_t length)
{
    return append(set, text, length, hash_text(set->seed, text, length));
}

void key_set_free(struct key_set *set)
{
    free(set->keys);
    free(set->slots);
    buffer_free(&set->text);
    *set = (struct key_set){ .seed = set->seed };
}

void key_memory_open(struct key_memory *memory)
{
    *memory = (struct key_memory){ .seed = hash_seed() };
}

bool key_memory_add_level(struct key_memory *memory, size_t depth)
{
    size_t capacity = memory->level_count;
    struct key_set **const levels =
        array_grow(memory->levels, &capacity, depth + 1, sizeof(struct key_set *));
    if (!levels)
        return false;
    memory->levels = levels;
    while (memory->level_count < capacity)
        levels[memory->level_count++] = NULL;
    levels[depth] = calloc(KEY_SETS_A_LEVEL, sizeof **levels);
    for (size_t i = 0; levels[depth] && i < KEY_SETS_A_LEVEL; i++)
        levels[depth][i].seed = memory->seed;
    return levels[depth] != NULL;
}

void key_memory_close(struct key_memory *memory)
{
    for (size_t depth = 0; depth < memory->level_count; depth++) {
        for (size_t i = 0; memory->levels[depth] && i < KEY_SETS_A_LEVEL; i++)
            key_set_free(memory->levels[depth] + i);
        free(memory->levels[depth]);
    }
    free(memory->levels);
}
