/* How much each unit's rarest word surprises. */
#ifndef FIT_RARITY_H
#define FIT_RARITY_H

#include "fit/tally.h"
#include "fit/traits.h"

struct census {
    struct tally words;
    uint32_t *word_places; /* for each slot of `words` */
    struct place_tally *places;
    uint32_t place_mask;
    struct buffer seen; /* the slots of each unit's words, and then an end mark */
    bool failed;
};

/* It needs closing whether or not this succeeds. These return false if memory ran out. */
bool census_open(struct census *census, const struct document *document);
void census_close(struct census *census);

/* Add each field of a unit, and end the unit. */
void census_add(struct census *census, const struct field *field, const struct words *words);
bool census_end_unit(struct census *census);

/* Sets `surprise` and `rarest`. */
void census_judge(struct census *census, struct traits *traits, size_t count);

#endif
