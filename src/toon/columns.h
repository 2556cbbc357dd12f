/* The field list of a table: a group of keys, each a leaf or a nested group. Tables never nest,
 * so one struct columns serves a whole document. */
#ifndef TOON_COLUMNS_H
#define TOON_COLUMNS_H

#include "base/keys.h"

struct columns {
    struct key_set *groups; /* the first is the row itself; they move when one is added */
    size_t count, initialised, capacity;
    uint64_t seed;
};

static inline void columns_restart(struct columns *columns)
{
    columns->count = 0;
}

/* Adds an empty group, whose index is the count before. False if memory ran out. */
bool columns_add_group(struct columns *columns);
void columns_free(struct columns *columns);

/* A column's value is odd for a group. An even one is left to the caller. */
static inline bool column_is_group(const struct key *column)
{
    return column->value & 1;
}

static inline void column_set_group(struct key *column, size_t index)
{
    column->value = (uint64_t)index << 1 | 1;
}

static inline struct key_set *column_group(const struct columns *columns, const struct key *column)
{
    return columns->groups + (column->value >> 1);
}

#endif
