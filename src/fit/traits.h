/* What the scorers know of each unit, from one reading of its words. */
#ifndef FIT_TRAITS_H
#define FIT_TRAITS_H

#include "fit/alarm.h"

struct traits {
    uint32_t kind;    /* alike for units that start alike, or make the same change in a diff */
    uint32_t wording; /* alike for units with the same words */
    uint32_t rarest;  /* alike for units that are rare in the same way */
    uint8_t surprise; /* in bits, of its rarest word */
    uint8_t alarm;    /* an enum alarm_level */
    bool passes;
    bool is_extreme; /* it has the least or the greatest number of a column */
};

/* One for each unit, zeroed. False if memory ran out. */
bool find_traits(const struct document *document, struct traits *traits);

#endif
