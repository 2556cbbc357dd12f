/* What the survey learns about containers that the writer cannot see in time: counts and forms.
 *
 * Most containers need no note. An object without one is written field by field; an array
 * without one is short and inline, and its one-digit count is filled in afterwards. */
#ifndef TOON_ENCODE_NOTES_H
#define TOON_ENCODE_NOTES_H

#include "base/compiler.h"
#include "toon.h"

enum { SHORT_ARRAY_COUNT = 9, SHORT_ARRAY_BYTES = 512 };

enum written_as {
    AS_PLAIN, /* fields, or an inline array */
    AS_LIST,
    AS_TABLE, /* for an object, a keyed table */
};

struct note {
    uint64_t start, end; /* offsets of the opening bracket, and past the closing one */
    uint64_t count;
    uint8_t form;  /* an enum written_as */
    bool shuffled; /* some row repeats a key, or differs in order from the first */
    bool repeats;  /* the object repeats a key */
    bool skimmed;  /* some items fitted a stencil, and lack the notes that they may need */
};

/* Sorted by start. Zeroed is empty. */
struct notes {
    struct note *items;
    size_t count, capacity;
    size_t next;                 /* the note that is likely to be asked for next */
    uint64_t gap_start, gap_end; /* no note starts in between */
};

const struct note *notes_search(struct notes *notes, uint64_t start);

/* NULL if the container at `start` has no note. */
static inline const struct note *notes_find(struct notes *notes, uint64_t start)
{
    return start >= notes->gap_start && start < notes->gap_end ? NULL : notes_search(notes, start);
}

void notes_clear(struct notes *notes);
void notes_free(struct notes *notes);

#endif
