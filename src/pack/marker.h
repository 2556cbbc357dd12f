/* The markers of packed TOON, which end a key: `size (=json; absent if empty)`. A marker is a list
 * of words, undone from right to left. toon(5) defines them, and each belongs to a transform. */
#ifndef PACK_MARKER_H
#define PACK_MARKER_H

#include "tree/tree.h"

#define BETWEEN_WORDS "; "
#define WORD_LITERAL "literal"

enum { MARKER_MOST_WORDS = 4, MARKER_LONGEST_ARGUMENT = 512 };

struct marker {
    bool known, named;
    struct name *name; /* without the marker, once it is interned */
    size_t name_length;
    uint8_t count; /* 0 for a key that has no marker */
    struct marker_step {
        const struct word *word;
        struct span argument;
        uint8_t number;     /* of the word, for a node that must wait for it */
        struct node *cache; /* zeroed, for what the word makes of its argument */
    } steps[MARKER_MOST_WORDS];
};

/* Whether the key ends as a marker does, known or not. */
bool marker_is_present(struct span key);
/* The opening parenthesis of the marker, or NULL. */
const char *marker_start(struct span key);

/* How much of the text's start can stand in a word. */
size_t marker_argument_length(struct span text);

/* A key that is still being put together. It has no name at the root, in a list, and where a
 * marker stands alone. */
struct label {
    struct name *name;
    const char *words;
};

/* Adds a word that is undone before those that the label has. */
struct label label_add(struct tree *tree, struct label label, const char *word,
                       struct span argument);

static inline struct label label_alone(const char *word)
{
    return (struct label){ NULL, word };
}

/* NULL for no name and no words. A name that would pass for a marked key is escaped. */
struct name *label_key(struct tree *tree, struct label label);

#endif
