/* The words of a text, as searching compares them: runs of letters and digits, case-folded and
 * without accents. A name such as getUserId gives its parts too. C++, C# and 2.49.0 are words. In
 * scripts that have no spaces, each character is a word, and so is each pair. */
#ifndef SEARCH_WORDS_H
#define SEARCH_WORDS_H

#include "base/span.h"

enum word_kind {
    WORD_PLAIN,
    WORD_COMPOUND,      /* all of a name whose parts came before it */
    WORD_VERSION_START, /* the 2 and the 2.49 of 2.49.0 */
    WORD_CHARACTER,     /* of a script without spaces */
    WORD_PAIR,          /* the last two of those */
};

/* A word that is longer is told apart by its hash alone. */
enum { LONGEST_WORD = 48 };

struct text_word {
    uint64_t hash;
    enum word_kind kind;
    uint32_t character; /* the last, of the last two kinds */
    size_t length;
    char text[LONGEST_WORD + 4];
};

/* What a character adds to a word, remembered because Unicode's tables are slow. */
struct folding {
    uint32_t character;
    uint8_t role;
    uint8_t count;
    uint32_t folded[4];
};

struct word_reader {
    void (*take)(void *context, const struct text_word *word);
    void *context;
    struct folding foldings[4096]; /* zeroed */
};

/* Ill-formed bytes are separators. */
void words_read(struct word_reader *reader, struct span text);

#endif
