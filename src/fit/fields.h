/* A unit as the scorers read it: fields of text, each a row of words. */
#ifndef FIT_FIELDS_H
#define FIT_FIELDS_H

#include "base/hash.h"
#include "fit/document.h"

struct unit_field {
    struct span text;
    uint32_t column; /* alike for the cells of one column, and for the values under one key */
    enum { FIELD_LINE, FIELD_CELL, FIELD_KEY, FIELD_KEY_OF_NOTHING } kind;
};

struct field_visitor {
    void (*take)(void *context, const struct unit_field *field);
    void *context;
};

/* A line is one field, and a row has its cells. A value that is split has only its key. */
void unit_fields(const struct unit *unit, struct field_visitor visitor);

/* A run of letters and digits. Hashes ignore case, and are fixed so that every run keeps the same
 * units. One that collides only loses a judgement. */
struct unit_word {
    const char *text;
    uint32_t hash;
    uint16_t length, digits;
};

enum { MOST_WORDS = 256 };

struct words {
    size_t count;
    struct unit_word at[MOST_WORDS];
};

void split_words(struct span text, struct words *words);

static inline uint32_t mix(uint32_t a, uint32_t b)
{
    return (uint32_t)(((uint64_t)(a ^ a >> 15) * UINT32_C(0x2C1B3C6D) + b + 1) *
                          HASH_GOLDEN_RATIO >>
                      32);
}

#endif
