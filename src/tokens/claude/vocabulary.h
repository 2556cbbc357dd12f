/* One of Claude's vocabularies as it lies in the binary. generate/claude.c writes it.
 *
 * The rules in this folder, and the vocabularies, are those that Sander Land's ctok project
 * (github.com/sanderland/ctok, MIT) reconstructed from the API's counts. */
#ifndef TOKENS_CLAUDE_VOCABULARY_H
#define TOKENS_CLAUDE_VOCABULARY_H

#include <stdbool.h>
#include <utf8proc.h>

#include "base/compiler.h"
#include "tokens/classes.h"

/* Text is marked run by run, and a run is characters of one kind. */
enum run_kind {
    RUN_WORD,
    RUN_SPACE,
    RUN_DIGITS, /* ASCII and Arabic */
    RUN_PUNCTUATION,
    RUN_SIGNS,    /* other punctuation, and marks that stand outside a word */
    RUN_NUMERALS, /* other digits and fractions */
    RUN_ISOLATED, /* Han, Hangul, emoji: never marked */
    RUN_STRAY,    /* combining marks with no letter before them; no character has this kind */
};

/* What split.c asks of a character. */
enum edge {
    EDGE_UNSTABLE, /* normalising may remove it, change it, or join it to the one before */
    EDGE_LETTER,
    EDGE_VOWEL_MARK, /* a letter if it follows one */
    EDGE_DIGIT,
    EDGE_INERT, /* has no marks, and is in no longer piece */
    EDGE_PUNCTUATION,
    EDGE_APOSTROPHE,
    EDGE_SPACE,
    EDGE_BREAK, /* a newline or a tab */
};

enum {
    TRAIT_UPPER = 1 << 0,
    TRAIT_LOWER = 1 << 1,
    TRAIT_NO_CAPS = 1 << 2,   /* a word that has it is never marked as all capitals */
    TRAIT_COMBINING = 1 << 3, /* stray, unless a letter comes before it */
    TRAIT_SELECTOR = 1 << 4,  /* a variation selector, which stays with its base */
    TRAIT_BORDER = 1 << 5,    /* it is marked where it meets a space */
    TRAIT_FRACTION = 1 << 6,  /* a numeral that is no decimal digit */
    TRAIT_NORMAL = 1 << 7,    /* normalising leaves it alone, wherever it stands */
};

struct character_facts {
    uint16_t priced; /* see below */
    uint8_t run : 4, edge : 4;
    uint8_t traits;
};

/* The first symbols are the marks. */
enum { BEGIN_WORD = 1, END_WORD, SHIFT, ALL_CAPS, FIRST_CHARACTER_SYMBOL };

/* The trie's edges are hashed, and a node is known by the slot of the edge that leads to it. A slot
 * has its edge's key, and whether a piece ends there and whether one goes on; 0 is free. */
enum { SYMBOL_BITS = 12, MOST_SLOT_BITS = 18, SLOT_ENDS = 1, SLOT_GOES_ON = 2, ROOT = 0 };

struct claude_vocabulary {
    uint32_t slot_bits, page_count;
    bool folds_quotes, marks_all_caps;
    uint16_t page_of[CLASS_PAGES];
    /* ASCII is first. The slots follow the pages, and so need them aligned. */
    _Alignas(uint32_t) struct character_facts pages[][CLASS_PAGE_SIZE];
};

ALWAYS_INLINE struct character_facts facts_of(const struct claude_vocabulary *vocabulary,
                                              uint32_t code)
{
    return vocabulary->pages[vocabulary->page_of[code / CLASS_PAGE_SIZE]][code % CLASS_PAGE_SIZE];
}

/* A symbol of the trie, which is 0 for a character that no piece has; and above it what it costs
 * alone, by its bytes if need be. */
ALWAYS_INLINE uint16_t priced(unsigned symbol, unsigned cost)
{
    return (uint16_t)(cost << SYMBOL_BITS | symbol);
}

ALWAYS_INLINE uint32_t edge_key(uint32_t node, uint32_t symbol)
{
    return (node << SYMBOL_BITS | symbol) << 2;
}

/* The edge's slot, or the free one where it belongs. The root's slot is never free or a match. */
ALWAYS_INLINE uint32_t edge_slot(const uint32_t *slots, uint32_t bits, uint32_t gram)
{
    uint32_t slot = gram * UINT32_C(0x9E3779B1) >> (32 - bits);
    while (slots[slot] != 0 && (slots[slot] & ~UINT32_C(3)) != gram)
        slot = (slot + 1) & ((UINT32_C(1) << bits) - 1);
    return slot;
}

/* Two of the pairs came with Unicode 16. */
static inline uint32_t claude_lower(uint32_t capital)
{
    if (capital < 0x80)
        return capital | ('a' ^ 'A');
    return capital == 0x1C89   ? 0x1C8A
           : capital == 0xA7CB ? 0x0264
                               : (uint32_t)utf8proc_tolower((int32_t)capital);
}

/* What the API does to a character before it counts: another, or REMOVED. */
enum { REMOVED = CODE_POINTS };
static inline uint32_t claude_fold(uint32_t code, bool folds_quotes)
{
    if (code == 0 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
        code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F)
        return ' ';
    if ((code < ' ' && code != '\t' && code != '\n') || (code >= 0x7F && code <= 0x9F) ||
        (code >= 0xE000 && code <= 0xF8FF))
        return REMOVED;
    if (folds_quotes && (code == 0x2018 || code == 0x2019))
        return '\'';
    return folds_quotes && (code == 0x201C || code == 0x201D) ? '"' : code;
}

#endif
