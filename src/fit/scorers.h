/* The scorers, each of which adds to the units' scores. Their weights share one scale, on which an
 * ordinary line at an end of the input has 0. A weight `per doubling` multiplies the logarithm of
 * a count or a distance. */
#ifndef FIT_SCORERS_H
#define FIT_SCORERS_H

#include "fit/tally.h"
#include "fit/traits.h"

enum { USUAL_LENGTH = 80 }; /* of a line */

struct scoring {
    struct document *document;
    struct traits *traits;
    float *points, *context; /* scratch for each unit: its own, and what its neighbours give it */
    struct tally tally;
};

void score_alarms(const struct scoring *scoring);
void score_relevance(const struct scoring *scoring);

/* The first sets the scores, and the last passes them between parents and children. */
void score_places(const struct scoring *scoring);
void inherit_scores(const struct scoring *scoring);

/* Linear between the powers of two, which is close enough. */
static inline float doublings(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (float)bits * 0x1p-23F - 127;
}

enum counted { KINDS, WORDINGS, ALARM_KINDS, ALARM_WORDINGS, RARE_KINDS, CHANGES, MATCHES };

/* Counts the hash once more, and returns its doublings: 0 for the first of its kind. */
static inline float repeats(const struct scoring *scoring, enum counted counted, uint32_t hash)
{
    return doublings((float)tally_count(scoring->tally, mix(hash, counted)));
}

static inline float larger(float a, float b)
{
    return a > b ? a : b;
}

static inline bool owns_lines(const struct unit *unit)
{
    return unit_is_split(unit) && (!unit->node || unit->node->type == TOON_STRING);
}

/* Adds `points` to the scores, once `spread` has shared it within each run of lines. */
static inline void add_points(const struct scoring *scoring,
                              void (*spread)(const struct scoring *, struct run))
{
    const struct document *const document = scoring->document;
    for (size_t i = 0; i < document->count; i++) {
        if (owns_lines(document->units + i))
            spread(scoring, document_run(document, i));
        document->units[i].score += scoring->points[i];
    }
}

#endif
