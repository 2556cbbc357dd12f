#include "cli/price.h"

#include <stdio.h>

struct usd price_of(const struct price *price, int64_t tokens)
{
    struct usd usd;
    const double amount = (double)tokens * price->usd_a_million * (double)price->calls / 1e6;
    /* A double is good for 15 digits. */
    const int decimals = amount > 1e6 || amount < -1e6 ? 2 : 9;
    char *end = usd.text + snprintf(usd.text, sizeof usd.text, "%.*f", decimals, amount + 0.0);
    while (end[-1] == '0' && end[-3] != '.')
        *--end = '\0';
    return usd;
}
