/* A weight is what a trait adds to a score. One that is `per doubling` multiplies the logarithm of
 * a count or a distance. */
#include "fit/score.h"

#include <math.h>

#include "fit/tally.h"
#include "fit/traits.h"

/* Place. */
static const float FIRST_AND_LAST = 9;
static const float INWARD = 0.5F;        /* per doubling of the distance from an end */
static const float START_OF_FAILURE = 1.5F; /* a failed run is explained at its end */
static const float NEAR_END = 40; /* lines of a failed run that are all about as near */
/* Alarms. */
static const float WARNING = 3, TROUBLE = 5, MENTION = 8.5F, ERROR = 13, EXIT = 16;
static const float SAME_ALARM = 0.75F, SAME_ALARM_WORDING = 1.5F; /* per doubling */
static const float REPEATED_ALARM = 3; /* taken from the line alone, so its neighbours do not make up for it */
static const float NEAR_ALARM = 1.5F; /* taken from what its neighbours get */
static const float AFTER_ALARM = 0.35F, UNDER_ALARM = 0.2F, BEFORE_ALARM = 0.5F,
                   BEFORE_EXIT = 0.35F; /* a line */
static const float SHORTEST_STEP = 0.5F; /* what an empty line counts for in those */
static const float BOTH = 0.4F; /* the share that counts of the lesser of a weak alarm and its context */
/* What stands out, and what does not. */
static const float SURPRISE = 0.8F;                   /* a bit */
static const float MANY_RARE = 1.3F, SAME_RARITY = 1.5F; /* per doubling */
static const float RARE_RECORD = 3, EXTREME = 6;
static const float SAME_KIND = 0.3F, SAME_WORDING = 1, LENGTH = 0.4F; /* per doubling */
static const float NO_WORDS = 3, PASSES = 4;
/* Structure. */
static const float HEADING = 4, FILE_NAME = 24, CHANGE = 6, SAME_CHANGE = 6;
static const float OUTLINE = 16, EMPTY = 4, FIRST_UNDER = 4;
/* Relevance, and the share of it that the next line gets. */
static const float RELEVANCE = 40, SAME_RELEVANCE = 0.08F, BESIDE_MATCH = 0.55F,
                   UNDER_MATCH = 0.97F;

enum { USUAL_LENGTH = 80, FEWEST_BITS = 4, FEW_RARE = 8, FEWEST_MANY = 16 };

struct scoring {
    struct document *document;
    struct traits *traits;
    float *worth, *context; /* scratch: a scorer's own values, and those spread to neighbours */
    struct tally tally;
    bool is_diff;
};

enum counted { KINDS, WORDINGS, ALARM_KINDS, ALARM_WORDINGS, RARITIES, CHANGES, MATCHES };

/* Most counts are 1, and most others are small, so a coarse logarithm does. */
static float doublings(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (float)bits * 0x1p-23F - 127;
}

static float repeats(const struct scoring *scoring, enum counted counted, uint32_t hash)
{
    return doublings((float)tally_count(scoring->tally, mix(hash, counted)));
}

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static bool holds_lines(const struct scoring *scoring, struct run run)
{
    return run.owner == 0 || scoring->document->units[run.owner].node->type == TOON_STRING;
}

static bool holds_fields(const struct scoring *scoring, struct run run)
{
    const struct unit *const owner = scoring->document->units + run.owner;
    return !holds_lines(scoring, run) && !node_is_list(owner->node);
}

/* The lines between a unit and the one before it, in a stream that was thinned, count too. */
static float steps_from_previous(const struct unit *unit)
{
    if (unit->follows || unit->is_first)
        return SHORTEST_STEP + (1 - SHORTEST_STEP) * (float)unit_text(unit).length / USUAL_LENGTH;
    return 2 + (float)(unit->number - unit[-1].number);
}

static bool lies_under(const struct unit *unit, uint32_t heading)
{
    return unit->role == ROLE_BLANK || unit->parent >= heading;
}

static void score_place(const struct scoring *scoring, struct run run)
{
    bool has_failed = false;
    for (uint32_t i = run.first; holds_lines(scoring, run) && i < run.first + run.count; i++)
        has_failed |= scoring->traits[i].alarm >= ALARM_ERROR;
    const float start = has_failed ? START_OF_FAILURE : 0;
    const float near_end = has_failed ? NEAR_END : 1;
const bool is_nested = scoring->document->units[run.owner].in_list;
    struct unit *first = NULL, *last = NULL;
    RUN_EACH (unit, run) {
        const float from_start = (float)(unit - run.units + 1),
                    from_end = (float)run.count + 1 - from_start;
        unit->score +=
            larger(-INWARD * doublings(1 + from_end / near_end), -start - INWARD * doublings(1 + from_start / near_end));
        last = unit->role == ROLE_BLANK || unit->role == ROLE_PROGRESS ? last : unit;
        first = first ? first : last;
    }
    if (first && !is_nested) {
        first->score += FIRST_AND_LAST + start;
        last->score += first == last ? 0 : FIRST_AND_LAST;
    }
}

static void weigh_alarms(const struct scoring *scoring)
{
    const float weights[ALARM_LEVELS] = { 0, WARNING, TROUBLE, MENTION, ERROR, EXIT };
    for (size_t i = 1; i < scoring->document->count; i++) {
        const struct traits *const traits = scoring->traits + i;
        scoring->worth[i] = 0;
        if (traits->alarm == ALARM_NONE)
            continue;
        const float kinds = repeats(scoring, ALARM_KINDS, traits->kind);
        const float wordings = repeats(scoring, ALARM_WORDINGS, traits->wording);
        scoring->worth[i] = larger(0, weights[traits->alarm] - SAME_ALARM * kinds - SAME_ALARM_WORDING * wordings);
        scoring->document->units[i].score -= REPEATED_ALARM * kinds / (kinds + 1);
    }
}

/* A message goes on in the lines after it, most surely in those that stand under it. */
static void spread_alarms(const struct scoring *scoring, struct run run)
{
    const uint32_t end = run.first + run.count;
    float carried = 0;
    uint32_t source = UINT32_MAX;
    for (uint32_t i = run.first; i < end; i++) {
        const struct unit *const unit = scoring->document->units + i;
        source = lies_under(unit, source) ? source : UINT32_MAX;
        carried -= steps_from_previous(unit) * (source < i ? UNDER_ALARM : AFTER_ALARM);
        scoring->context[i] = carried = larger(carried, 0);
        if (scoring->worth[i] - NEAR_ALARM > carried && scoring->traits[i].alarm != ALARM_EXIT) {
            carried = scoring->worth[i] - NEAR_ALARM;
            source = i;
        }
    }
    float from_alarm = 0, from_exit = 0;
    for (uint32_t i = end; i-- > run.first;) {
        const float steps = steps_from_previous(scoring->document->units + i);
        const float given = scoring->worth[i] - NEAR_ALARM;
        const float own = scoring->worth[i],
                    context = larger(scoring->context[i], larger(from_alarm, from_exit));
        const bool is_weak = scoring->traits[i].alarm < ALARM_ERROR;
scoring->worth[i] = larger(own, context) + (is_weak ? BOTH * larger(0, own < context ? own : context) : 0);
        from_exit = larger(from_exit, scoring->traits[i].alarm == ALARM_EXIT ? given : 0) -
                    steps * BEFORE_EXIT;
        from_alarm = larger(from_alarm, given) - steps * BEFORE_ALARM;
    }
}

static void weigh_relevance(const struct scoring *scoring)
{
    for (size_t i = 1; i < scoring->document->count; i++) {
        const float relevance = scoring->worth[i];
        if (relevance > 0)
            scoring->worth[i] =
                RELEVANCE * relevance /
                (1 + SAME_RELEVANCE * repeats(scoring, MATCHES, (uint32_t)(relevance * 4)));
    }
}

/* What stands under a match is about it, unless that is all of a table. */
static void spread_relevance(const struct scoring *scoring, struct run run)
{
    const uint32_t end = run.first + run.count;
    float beside = 0, under = 0;
    uint32_t source = UINT32_MAX;
    for (uint32_t i = run.first; i < end; i++) {
        const struct unit *const unit = scoring->document->units + i;
        under = lies_under(unit, source) ? under * UNDER_MATCH : 0;
        beside *= unit->follows ? BESIDE_MATCH : 0;
        scoring->context[i] = larger(beside, under);
        if (unit->role == ROLE_TABLE_HEADER)
            continue;
        beside = larger(beside, scoring->worth[i]);
        if (scoring->worth[i] > under) {
            under = scoring->worth[i];
            source = i;
        }
    }
    beside = 0;
    for (uint32_t i = end; i-- > run.first;) {
        const float own = scoring->worth[i];
        scoring->worth[i] = larger(larger(own, scoring->context[i]), beside);
        beside = scoring->document->units[i].follows ? larger(beside, own) * BESIDE_MATCH : 0;
    }
}

/* Adds `worth` to the scores, once each run of lines has shared it. */
static void add_worth(const struct scoring *scoring,
                      void (*spread)(const struct scoring *, struct run))
{
    const struct document *const document = scoring->document;
    for (size_t i = 0; i < document->count; i++) {
        if (unit_is_split(document->units + i) && holds_lines(scoring, document_run(document, i)))
            spread(scoring, document_run(document, i));
        document->units[i].score += scoring->worth[i];
    }
}

/* Where much is rare, being rare says little. */
static void score_rarity(const struct scoring *scoring)
{
    size_t rarer[UINT8_MAX + 1] = { 0 };
    for (size_t i = 1; i < scoring->document->count; i++)
        rarer[scoring->traits[i].surprise]++;
    for (size_t bits = UINT8_MAX; bits-- > 0;)
        rarer[bits] += rarer[bits + 1];
    for (size_t i = 1; i < scoring->document->count; i++) {
        const struct traits *const traits = scoring->traits + i;
        const enum role role = scoring->document->units[i].role;
        const bool is_record = role == ROLE_VALUE || role == ROLE_TABLE_ROW;
        float worth = traits->is_extreme ? EXTREME : 0;
        if (traits->surprise >= FEWEST_BITS)
            worth = larger(worth, (is_record ? RARE_RECORD : 0) + SURPRISE * traits->surprise -
                                      SAME_RARITY * repeats(scoring, RARITIES, traits->rarest) -
                                      MANY_RARE *
                                          doublings(1 + (float)rarer[traits->surprise] / FEW_RARE));
        scoring->document->units[i].score += worth;
    }
}

static void score_repeats(const struct scoring *scoring)
{
    for (size_t i = 1; i < scoring->document->count; i++) {
        struct unit *const unit = scoring->document->units + i;
        const struct traits *const traits = scoring->traits + i;
        if (unit->role == ROLE_VALUE || unit->role == ROLE_BLANK)
            continue;
        unit->score -= LENGTH * doublings(1 + (float)unit_text(unit).length / USUAL_LENGTH);
        unit->score -= traits->passes ? PASSES : 0;
        if (traits->wording == 0)
            unit->score -= NO_WORDS;
        else if (traits->alarm < ALARM_MENTION && unit->role != ROLE_TABLE_ROW &&
                 !unit_is_in_diff(unit) && !unit->is_last)
            unit->score -= SAME_KIND * repeats(scoring, KINDS, traits->kind) +
                           SAME_WORDING * repeats(scoring, WORDINGS, traits->wording);
    }
}

/* Every file is named, and then comes one of each kind of change. Context is worth less the
 * farther it is from a change. */
static void score_diff(const struct scoring *scoring)
{
    float worth = 0;
    for (size_t i = 1; i < scoring->document->count; i++) {
        struct unit *const unit = scoring->document->units + i;
        if (unit->role == ROLE_DIFF_CHANGE && unit[-1].role != ROLE_DIFF_CHANGE &&
            !unit[-1].continues)
            worth = CHANGE - SAME_CHANGE * repeats(scoring, CHANGES, scoring->traits[i].kind);
        if (unit->role == ROLE_DIFF_FILE)
            unit->score += FILE_NAME;
        else if (unit->role == ROLE_DIFF_CHANGE)
            unit->score += worth;
        else if (unit_is_in_diff(unit))
            unit->score += (worth < 0 ? worth : 0) - CHANGE;
        /* So that one long change does not crowd out the others. */
        worth -= unit->role == ROLE_DIFF_CHANGE && worth > 0 ? worth / FEWEST_MANY : 0;
    }
}

static float size_penalty(const struct unit *unit)
{
    if (unit->node->type == TOON_NULL || unit->node->length == 0)
        return EMPTY;
    return unit_is_split(unit)
               ? 0
               : LENGTH * doublings(1 + (float)node_size(unit->node, UINT64_MAX) / USUAL_LENGTH);
}

/* A part of a record is as near to the ends as the record is. The keys around the lists, and the
 * short values beside them, come before any record. */
static void score_places(const struct scoring *scoring)
{
    const struct document *const document = scoring->document;
    for (size_t i = 0; i < document->count; i++) {
        const struct unit *const owner = document->units + i;
        if (!unit_is_split(owner))
            continue;
        const struct run run = document_run(document, i);
        const float base = owner->in_list ? owner->score - 1 : 0;
        RUN_EACH (unit, run) {
            unit->score = base + (unit->role == ROLE_HEADING ? HEADING : 0);
            if (unit->role == ROLE_VALUE && !unit->in_list)
                unit->score =
                    (i > 0 && owner->parent > 0 ? owner->score / 2 : OUTLINE) - size_penalty(unit);
        }
        if (!holds_fields(scoring, run))
            score_place(scoring, run);
    }
}

/* What names a thing comes first in it, so that goes with whatever else of it is wanted. */
static void score_families(const struct scoring *scoring)
{
    struct unit *const units = scoring->document->units;
    float *const best = scoring->worth;
    for (size_t i = 0; i < scoring->document->count; i++)
        best[i] = units[i].score;
    for (size_t i = scoring->document->count; i-- > 1;)
        best[units[i].parent] = larger(best[units[i].parent], best[i]);
    for (uint32_t i = 1; i < scoring->document->count; i++) {
        struct unit *const unit = units + i;
        const struct unit *const parent = units + unit->parent;
        float share = -INFINITY;
        if (unit->role == ROLE_VALUE && parent->in_list)
            share = best[unit->parent] - size_penalty(unit) -
                    (node_is_list(parent->node) ? FIRST_UNDER : 0) -
                    (node_is_list(parent->node) ? FIRST_UNDER : INWARD) *
                        doublings((float)(i - parent->first + 1));
        else if (unit->role != ROLE_VALUE && unit->is_first && parent->in_list)
            share = best[unit->parent] - 2 * FIRST_UNDER;
        else if (unit->role == ROLE_LINE && unit->parent == i - 1 && parent->role != ROLE_VALUE)
            share = best[unit->parent] - FIRST_UNDER;
        unit->score = larger(unit->score, share);
        best[i] = larger(best[i], share);
        /* These show nothing of their own, and are kept for the sake of others. */
        if (unit->role == ROLE_BLANK || (unit->role == ROLE_PROGRESS && !unit->matches) ||
            (unit_is_split(unit) && unit->parent > 0 && node_is_list(parent->node) &&
             !unit->node->name))
            unit->score = -INFINITY;
    }
}

/* In a diff, the words of errors are only code. */
static void judge_shape(struct scoring *scoring)
{
    const struct document *const document = scoring->document;
    size_t lines = 0, in_diff = 0, errors = 0;
    for (size_t i = 1; i < document->count; i++) {
        lines += document->units[i].role != ROLE_BLANK && !document->units[i].continues;
        in_diff += unit_is_in_diff(document->units + i);
        errors += scoring->traits[i].alarm >= ALARM_ERROR &&
                  !unit_is_in_diff(document->units + i) && !document->units[i].continues;
    }
    scoring->is_diff = in_diff * 2 > lines || (in_diff > 0 && errors == 0);
    for (size_t i = 1; scoring->is_diff && i < document->count; i++) {
        const struct unit *const unit = document->units + i;
        if (unit_is_in_diff(unit->continues ? document->units + unit->parent : unit))
            scoring->traits[i].alarm = ALARM_NONE;
    }
}

bool score_units(struct document *document)
{
    struct scoring scoring = { document, calloc(document->count, sizeof *scoring.traits),
                               calloc(document->count, sizeof *scoring.worth),
                               calloc(document->count, sizeof *scoring.context), .is_diff = false };
    const bool ready = scoring.traits && scoring.worth && scoring.context &&
                       find_traits(document, scoring.traits) &&
                       tally_open(&scoring.tally, 2 * document->count);
    if ((ready || error_memory(document->error)) && find_relevance(document, scoring.worth)) {
        judge_shape(&scoring);
        score_places(&scoring);
        if (document->options->query || document->options->keep) {
            weigh_relevance(&scoring);
            add_worth(&scoring, spread_relevance);
        }
        weigh_alarms(&scoring);
        add_worth(&scoring, spread_alarms);
        score_rarity(&scoring);
        score_repeats(&scoring);
        if (scoring.is_diff)
            score_diff(&scoring);
        score_families(&scoring);
    }
    free(scoring.traits);
    free(scoring.worth);
    free(scoring.context);
    free(scoring.tally.slots);
    return !error_failed(document->error);
}
