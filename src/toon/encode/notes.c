#include "toon/encode/notes.h"

#include <stdlib.h>

static size_t first_from(const struct notes *notes, uint64_t start)
{
    if (notes->next < notes->count && notes->items[notes->next].start == start)
        return notes->next;
    size_t low = 0;
    for (size_t high = notes->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (notes->items[middle].start < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct note *notes_search(struct notes *notes, uint64_t start)
{
    const size_t index = first_from(notes, start);
    const bool found = index < notes->count && notes->items[index].start == start;
    notes->next = index + found;
    notes->gap_start = start + found;
    notes->gap_end = notes->next < notes->count ? notes->items[notes->next].start : UINT64_MAX;
    return found ? notes->items + index : NULL;
}

void notes_clear(struct notes *notes)
{
    *notes = (struct notes){ .items = notes->items, .capacity = notes->capacity };
}

void notes_free(struct notes *notes)
{
    free(notes->items);
}
