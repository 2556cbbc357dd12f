#include "agent/recent.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/compiler.h"

#define MOST_ENTRIES BUFFER_SIZE(8192, 16)

static size_t find(const struct recent *table, uint64_t key)
{
    size_t index = 0;
    while (index < table->count && table->entries[index].key != key)
        index++;
    return index;
}

static void drop(struct recent *table, size_t first, size_t count)
{
    table->count -= count;
    memmove(table->entries + first, table->entries + first + count,
            (table->count - first) * sizeof *table->entries);
}

struct recent_entry recent_get(const struct recent *table, uint64_t key)
{
    const size_t index = find(table, key);
    return index < table->count ? table->entries[index] : (struct recent_entry){ .kind = 0 };
}

struct recent_entry recent_take(struct recent *table, uint64_t key)
{
    const size_t index = find(table, key);
    if (index == table->count)
        return (struct recent_entry){ .kind = 0 };
    const struct recent_entry entry = table->entries[index];
    drop(table, index, 1);
    return entry;
}

void recent_put(struct recent *table, struct recent_entry entry)
{
    recent_take(table, entry.key);
    if (table->count == MOST_ENTRIES)
        drop(table, 0, MOST_ENTRIES / 4);
    struct recent_entry *const entries =
        array_grow(table->entries, &table->capacity, table->count + 1, sizeof *entries);
    if (!entries)
        return;
    table->entries = entries;
    entries[table->count++] = entry;
}

void recent_free(struct recent *table)
{
    free(table->entries);
    *table = (struct recent){ .count = 0 };
}
