/* What the splitting rules ask of a character. generate/classes.c writes the table. */
#ifndef TOKENS_CLASSES_H
#define TOKENS_CLASSES_H

#include <stdint.h>

/* A letter that has no case, and a combining mark, can stand for either case. */
enum {
    CLASS_UPPER = 1,
    CLASS_LOWER = 2,
    CLASS_LETTER = 4,
    CLASS_NUMBER = 8,
    CLASS_BLANK = 16,        /* white space other than CR and LF */
    CLASS_NEWLINE = 32,      /* CR and LF */
    CLASS_SYMBOL = 64,       /* neither letter, number nor white space; so marks too */
    CLASS_PUNCTUATION = 128, /* those symbols that are in the categories P and S */
    CLASS_WORD = CLASS_UPPER | CLASS_LOWER,
    CLASS_WHITE = CLASS_BLANK | CLASS_NEWLINE,
};

/* What NFC does with a character, in the tables of Hugging Face's library: Unicode 9.0. */
enum composition {
    COMPOSITION_STABLE,   /* it stays as it is, unless an unstable one follows */
    COMPOSITION_UNSTABLE, /* it may change, move or join the character before it */
    COMPOSITION_UNKNOWN,  /* it came later, so it stays whatever follows */
};

enum { CODE_POINTS = 0x110000, CLASS_PAGE_SIZE = 256, CLASS_PAGES = CODE_POINTS / CLASS_PAGE_SIZE };

/* Pages that are alike are stored once. The first holds ASCII. */
struct class_table {
    uint8_t page_of[CLASS_PAGES], composition_page_of[CLASS_PAGES];
    uint8_t pages[][CLASS_PAGE_SIZE];
};

#endif
