/* How much each unit's rarest word surprises. */
#ifndef FIT_RARITY_H
#define FIT_RARITY_H

#include "fit/fields.h"
#include "fit/tally.h"

struct rarity {
    struct tally words;
    uint32_t *word_places; /* for each slot of `words` */
    struct place_tally *places;
    uint32_t place_mask;
    struct buffer seen; /* the slots of each unit's words, and then an end mark */
    size_t taken;       /* of those */
    bool failed;
};

/* It needs closing whether or not this succeeds. These return false if memory ran out. */
bool rarity_open(struct rarity *rarity, const struct document *document);
void rarity_close(struct rarity *rarity);

/* Add each field of a unit, and end the unit. */
void rarity_add(struct rarity *rarity, const struct unit_field *field, const struct words *words);
bool rarity_end_unit(struct rarity *rarity);

/* Judges the words when all are added. Then each unit's rarest can be taken, in their order. */
struct rarest {
    uint32_t hash;
    uint8_t surprise; /* in bits */
};
void rarity_judge(struct rarity *rarity, size_t units);
struct rarest rarity_take(struct rarity *rarity);

#endif
