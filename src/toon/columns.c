#include "toon/columns.h"

#include <stdlib.h>

bool columns_add_group(struct columns *columns)
{
    if (columns->count == columns->initialised) {
        struct key_set *const groups =
            array_grow(columns->groups, &columns->capacity, columns->count + 1, sizeof *groups);
        if (!groups)
            return false;
        columns->groups = groups;
        groups[columns->initialised++] = (struct key_set){ .seed = columns->seed };
    }
    key_set_restart(columns->groups + columns->count++);
    return true;
}

void columns_free(struct columns *columns)
{
    for (size_t i = 0; i < columns->initialised; i++)
        key_set_free(columns->groups + i);
    free(columns->groups);
}
