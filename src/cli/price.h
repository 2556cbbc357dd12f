/* What tokens cost in money. */
#ifndef CLI_PRICE_H
#define CLI_PRICE_H

#include <stdbool.h>
#include <stdint.h>

struct price {
    bool given;
    double usd_a_million;
    uint64_t calls;
};

struct usd {
    char text[64];
};

/* Dollars and cents, with as many more digits as the amount has, up to nine. */
struct usd price_of(const struct price *price, int64_t tokens);

#endif
