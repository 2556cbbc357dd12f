/* JSON in UTF-8 to JSON in ASCII, by \u escapes. */
#ifndef JSON_ASCII_H
#define JSON_ASCII_H

#include "toon.h"

struct ascii_filter {
    struct toon_sink sink;
    uint32_t code;   /* of a character that a write ended in, so far */
    uint8_t missing; /* its bytes still to come */
};

/* The filter must outlive the sink, which takes only well-formed UTF-8. */
struct toon_sink ascii_sink(struct ascii_filter *filter, struct toon_sink sink);

#endif
