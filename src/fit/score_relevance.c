/* What the reader asked for, with its context. */
#include "fit/matches.h"
#include "fit/scorers.h"

static const float BEST_ANSWER = 40;
static const float AS_RELEVANT = 0.08F; /* the share lost per doubling of such matches */
static const float BESIDE = 0.55F;      /* the share that each next line gets */
static const float HALF_REACH = 48;     /* the lines under a match after which half is left */

/* What stands under a match is about it, but a column's name says nothing of any one row. */
static float given(const struct scoring *scoring, uint32_t index)
{
    return scoring->document->units[index].role == ROLE_TABLE_HEADER ? 0 : scoring->points[index];
}

static void spread(const struct scoring *scoring, struct run run)
{
    const struct unit *const units = scoring->document->units;
    const uint32_t end = run.first + run.count;
    float *const context = scoring->context;
    for (uint32_t i = run.first; i < end; i++) {
        const uint32_t parent = units[i].parent;
        const uint32_t distance = i + 1 - (parent == run.owner ? run.first : parent);
        context[i] =
            larger(given(scoring, parent), context[parent]) / (1 + (float)distance / HALF_REACH);
    }
    float beside = 0;
    for (uint32_t i = run.first; i < end; i++) {
        beside *= units[i].follows ? BESIDE : 0;
        context[i] = larger(context[i], beside);
        beside = larger(beside, given(scoring, i));
    }
    beside = 0;
    for (uint32_t i = end; i-- > run.first;) {
        const float own = given(scoring, i);
        scoring->points[i] = larger(larger(scoring->points[i], context[i]), beside);
        beside = units[i].follows ? larger(beside, own) * BESIDE : 0;
    }
}

/* For scratch that is still zeroed. */
void score_relevance(const struct scoring *scoring)
{
    enum { GRADES = 4 };
    const struct document *const document = scoring->document;
    float *const points = scoring->points;
    if ((!document->options->query && !document->options->keep) ||
        !find_matches(scoring->document, points))
        return;
    for (size_t i = 1; i < document->count; i++) {
        const struct unit *const unit = document->units + i;
        if (points[i] > 0)
            points[i] *= BEST_ANSWER / (1 + AS_RELEVANT * repeats(scoring, MATCHES,
                                                                  (uint32_t)(points[i] * GRADES)));
        /* A value is about its key. */
        if (unit->role == ROLE_VALUE && unit->parent > 0)
            points[i] = larger(points[i],
                               points[unit->parent] * BESIDE /
                                   (1 + (float)(i - document->units[unit->parent].first) / GRADES));
    }
    add_points(scoring, spread);
}
