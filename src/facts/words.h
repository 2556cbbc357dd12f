/* The words of a text, as searching compares them: runs of letters and digits, case-folded and
 * decomposed. In scripts that have no spaces, each character is a word. */
#ifndef FACTS_WORDS_H
#define FACTS_WORDS_H

#include "toon.h"

/* What a character adds to a word, remembered because Unicode's tables are slow. */
struct folding {
    uint32_t character;
    uint8_t role;
    uint8_t count;
    uint32_t folded[4];
};

/* Zeroed is empty. */
struct words {
    uint64_t *hashes; /* one for each word, in order */
    size_t count, capacity;
    uint8_t ascii[256]; /* a letter or digit in lower case, else 0 */
    struct folding foldings[4096];
};

/* Adds the words of a text, in which ill-formed bytes are separators. False if memory ran out. */
bool words_add(struct words *words, const char *text, size_t length);
void words_free(struct words *words);

#endif
