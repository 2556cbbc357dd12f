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
    CLASS_BLANK = 16,   /* white space other than CR and LF */
    CLASS_NEWLINE = 32, /* CR and LF */
    CLASS_SYMBOL = 64,  /* neither letter, number nor white space; so marks too */
};

enum { CODE_POINTS = 0x110000, CLASS_PAGE_SIZE = 256, CLASS_PAGES = CODE_POINTS / CLASS_PAGE_SIZE };

/* Pages that are alike are stored once. The first holds ASCII. */
struct class_table {
    uint8_t page_of[CLASS_PAGES];
    uint8_t pages[][CLASS_PAGE_SIZE];
};

#endif
