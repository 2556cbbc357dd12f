/* The scorers in their order, and those that judge a unit by how it differs from the others. */
#include "fit/score.h"

#include "fit/scorers.h"

static const float A_BIT = 0.8F, RARE_RECORD = 3, EXTREME = 6;
static const float MANY_RARE = 1.3F, SAME_RARITY = 1.5F;              /* per doubling */
static const float SAME_KIND = 0.3F, SAME_WORDING = 1, LENGTH = 0.4F; /* per doubling */
static const float NO_WORDS = 3, OVERWRITTEN = 6, PASSES = 4;
static const float FILE_NAME = 24, PREFACE = 16, CHANGE = 6;
static const float SAME_CHANGE = 6;        /* per doubling */
static const float NEXT_OF_CHANGE = 0.94F; /* so that one long change does not crowd out others */

enum { FEWEST_BITS = 4, FEW_RARE = 8 };

/* Where much is rare, being rare says little. */
static void score_rarity(const struct scoring *scoring)
{
    size_t as_rare[UINT8_MAX + 1] = { 0 };
    for (size_t i = 1; i < scoring->document->count; i++)
        as_rare[scoring->traits[i].surprise]++;
    for (size_t bits = UINT8_MAX; bits-- > 0;)
        as_rare[bits] += as_rare[bits + 1];
    for (size_t i = 1; i < scoring->document->count; i++) {
        struct unit *const unit = scoring->document->units + i;
        const struct traits *const traits = scoring->traits + i;
        float points = 0;
        if (traits->surprise >= FEWEST_BITS)
            points = (unit->role == ROLE_VALUE || unit->role == ROLE_TABLE_ROW ? RARE_RECORD : 0) +
                     A_BIT * (float)traits->surprise -
                     SAME_RARITY * repeats(scoring, RARE_KINDS, traits->rarest) -
                     MANY_RARE * doublings(1 + (float)as_rare[traits->surprise] / FEW_RARE);
        unit->score += larger(points, traits->is_extreme ? EXTREME : 0);
    }
}

/* Lines that say little for their length. */
static void score_routine(const struct scoring *scoring)
{
    for (size_t i = 1; i < scoring->document->count; i++) {
        struct unit *const unit = scoring->document->units + i;
        const struct traits *const traits = scoring->traits + i;
        if (unit->role == ROLE_VALUE || unit->role == ROLE_BLANK)
            continue;
        unit->score -= LENGTH * doublings(1 + (float)unit_text(unit).length / USUAL_LENGTH);
        unit->score -= traits->passes ? PASSES : 0;
        unit->score -= unit->breaks > 0 && !unit->ends_in_nul && traits->alarm < ALARM_MENTION
                           ? OVERWRITTEN
                           : 0;
        if (traits->wording == 0)
            unit->score -= NO_WORDS;
        else if (traits->alarm < ALARM_MENTION && unit->role != ROLE_TABLE_ROW &&
                 !unit_is_in_diff(unit) && !unit->is_last)
            unit->score -= SAME_KIND * repeats(scoring, KINDS, traits->kind) +
                           SAME_WORDING * repeats(scoring, WORDINGS, traits->wording);
    }
}

static const struct unit *line_of(const struct document *document, size_t index)
{
    return document->units +
           (document->units[index].continues ? document->units[index].parent : index);
}

/* A diff that a failed run printed is not what that run is about. */
static bool is_about_diff(const struct scoring *scoring)
{
    size_t in_diff = 0, errors = 0;
    for (size_t i = 1; i < scoring->document->count; i++) {
        const bool is_in_diff = unit_is_in_diff(line_of(scoring->document, i));
        in_diff += is_in_diff;
        errors += !is_in_diff && scoring->traits[i].alarm >= ALARM_ERROR;
    }
    return in_diff * 2 > scoring->document->count || (in_diff > 0 && errors == 0);
}

/* Every file is named, and then come the message and one of each kind of change. The words of
 * errors are only code here. */
static void score_diff(const struct scoring *scoring)
{
    float points = 0, preface = PREFACE;
    for (size_t i = 1; i < scoring->document->count; i++) {
        struct unit *const unit = scoring->document->units + i;
        const struct unit *const line = line_of(scoring->document, i);
        if (!unit_is_in_diff(line)) {
            unit->score += preface *= NEXT_OF_CHANGE;
            continue;
        }
        scoring->traits[i].alarm = ALARM_NONE;
        if (line->role == ROLE_DIFF_CHANGE &&
            line_of(scoring->document, i - 1)->role != ROLE_DIFF_CHANGE)
            points = CHANGE - SAME_CHANGE * repeats(scoring, CHANGES, scoring->traits[i].kind);
        else if (points > 0)
            points *= NEXT_OF_CHANGE;
        unit->score += line->role == ROLE_DIFF_FILE     ? FILE_NAME
                       : line->role == ROLE_DIFF_DETAIL ? -2 * FILE_NAME
                       : line->role == ROLE_DIFF_CHANGE ? points
                                                        : (points < 0 ? points : 0) - CHANGE;
    }
}

bool score_units(struct document *document)
{
    struct scoring scoring = { document,
                               calloc(document->count, sizeof *scoring.traits),
                               calloc(document->count, sizeof *scoring.points),
                               calloc(document->count, sizeof *scoring.context),
                               { NULL, 0 } };
    if (scoring.traits && scoring.points && scoring.context &&
        find_traits(document, scoring.traits) && tally_open(&scoring.tally, 2 * document->count)) {
        score_places(&scoring);
        score_relevance(&scoring);
        if (is_about_diff(&scoring))
            score_diff(&scoring);
        score_alarms(&scoring);
        score_rarity(&scoring);
        score_routine(&scoring);
        inherit_scores(&scoring);
    } else {
        error_memory(document->error);
    }
    free(scoring.traits);
    free(scoring.points);
    free(scoring.context);
    free(scoring.tally.slots);
    return !error_failed(document->error);
}
