/* Where a unit stands: near an end, in the outline, or beside what is wanted. */
#include <math.h>

#include "fit/scorers.h"

static const float FIRST_AND_LAST = 9;
static const float INWARD = 0.5F; /* per doubling of the distance from an end */
/* A failed run is explained near its end, but seldom in its very last lines. */
static const float START_OF_FAILURE = 1.5F, LINES_NEAR_END = 40;

static const float HEADING = 4, OUTLINE = 16;
static const float NESTED = 4; /* a record's long strings and lists give way before other records */
static const float EMPTY = 4, SIZE = 0.4F; /* per doubling */
/* What a unit gets less than the best under its parent. The last two are per doubling. */
static const float FIRST_UNDER = 4, LATER_ITEM = 4, LATER_FIELD = 0.5F;

static bool shows_nothing(const struct unit *unit)
{
    return unit->role == ROLE_BLANK || (unit->role == ROLE_PROGRESS && !unit->matches);
}

static void score_ends(const struct scoring *scoring, struct run run)
{
    const struct unit *const owner = scoring->document->units + run.owner;
    bool has_failed = false;
    for (uint32_t i = run.first; owns_lines(owner) && i < run.first + run.count; i++)
        has_failed |= scoring->traits[i].alarm >= ALARM_ERROR;
    const float start = has_failed ? START_OF_FAILURE : 0, near = has_failed ? LINES_NEAR_END : 1;
    struct unit *first = NULL, *last = NULL;
    RUN_EACH (unit, run) {
        const float from_start = (float)(unit - run.units),
                    from_end = (float)run.count - 1 - from_start;
        unit->score += larger(-INWARD * doublings(1 + from_end / near),
                              -start - INWARD * doublings(1 + from_start / near));
        const bool is_bare =
            unit->role != ROLE_VALUE && scoring->traits[run_index(run, unit)].wording == 0;
        last = shows_nothing(unit) || is_bare ? last : unit;
        first = first ? first : last;
    }
    if (first && !owner->in_list) {
        first->score += FIRST_AND_LAST + start;
        last->score += first == last ? 0 : FIRST_AND_LAST;
    }
}

static float size_penalty(const struct unit *unit)
{
    if (unit->node->type == TOON_NULL || unit->node->length == 0)
        return EMPTY;
    return unit_is_split(unit)
               ? 0
               : SIZE * doublings(1 + (float)node_size(unit->node, UINT64_MAX) / USUAL_LENGTH);
}

/* A part of a record is as near to the ends as the record is. The keys around the lists, and the
 * short values beside them, come before any record, and the more so the less deep they lie. */
void score_places(const struct scoring *scoring)
{
    const struct document *const document = scoring->document;
    for (size_t i = 0; i < document->count; i++) {
        const struct unit *const owner = document->units + i;
        if (!unit_is_split(owner))
            continue;
        const struct run run = document_run(document, i);
        const bool has_ends = owns_lines(owner) || node_is_list(owner->node);
        const float base = owner->in_list ? -larger(0, -owner->score) - (has_ends ? NESTED : 0) : 0;
        RUN_EACH (unit, run) {
            unit->score = base + (unit->role == ROLE_HEADING ? HEADING : 0);
            if (unit->role == ROLE_VALUE && !unit->in_list)
                unit->score =
                    (owner->parent > 0 ? owner->score * 3 / 4 : OUTLINE) - size_penalty(unit);
        }
        if (has_ends)
            score_ends(scoring, run);
    }
}

/* What names a thing comes first in it. */
static float distance_from_best(const struct unit *units, uint32_t index, float best)
{
    const struct unit *const unit = units + index, *const parent = units + unit->parent;
    if (parent->role != ROLE_VALUE)
        return unit->role == ROLE_LINE && !unit->continues && unit->parent == index - 1
                   ? larger(FIRST_UNDER, best / 4)
                   : INFINITY;
    if (!parent->in_list)
        return INFINITY;
    if (unit->role != ROLE_VALUE)
        return unit->is_first ? 3 * FIRST_UNDER : INFINITY;
    const float place = doublings((float)(index - parent->first + 1));
    return size_penalty(unit) +
           (node_is_list(parent->node) ? FIRST_UNDER + LATER_ITEM * place : LATER_FIELD * place);
}

void inherit_scores(const struct scoring *scoring)
{
    struct unit *const units = scoring->document->units;
    float *const best = scoring->points;
    for (size_t i = 0; i < scoring->document->count; i++)
        best[i] = units[i].score;
    for (size_t i = scoring->document->count; i-- > 1;)
        best[units[i].parent] = larger(best[units[i].parent], best[i]);
    for (uint32_t i = 1; i < scoring->document->count; i++) {
        struct unit *const unit = units + i;
        unit->score = larger(unit->score,
                             best[unit->parent] - distance_from_best(units, i, best[unit->parent]));
        best[i] = larger(best[i], unit->score);
        /* These are kept only for the sake of others, as is an item that would be all notice. */
        if (shows_nothing(unit) || (unit_is_split(unit) && unit->in_list && !unit->node->name))
            unit->score = -INFINITY;
    }
}
