/* What reports a failure, and the lines around it. */
#include "fit/scorers.h"

static const float weights[ALARM_LEVELS] = {
    [ALARM_WARNING] = 3, [ALARM_TROUBLE] = 5, [ALARM_MENTION] = 8.5F,
    [ALARM_ERROR] = 13,  [ALARM_EXIT] = 16,
};
static const float SAME_KIND = 0.75F, SAME_WORDING = 1.5F; /* per doubling */
/* At most, from the line alone, so that a row of repeats does not lift itself. */
static const float REPEATED = 3;

/* A neighbour gets an alarm's points less the first, and less one of the others for each line. */
static const float NEIGHBOUR = 1;
static const float AFTER = 0.35F, UNDER = 0.1F, BEFORE = 0.5F, BEFORE_EXIT = 0.35F;
/* A weak alarm near another counts for more than either, by this share of the lesser. */
static const float BOTH = 0.4F;

/* In usual lines. Those that a stream lost on the way count too. */
static float distance_from_previous(const struct unit *unit)
{
    if (unit->follows || unit->is_first)
        return (1 + (float)unit_text(unit).length / USUAL_LENGTH) / 2;
    return 2 + (float)(unit->number - unit[-1].number);
}

/* A message goes on in the lines after it, most surely in those that stand under it. */
static void spread_forward(const struct scoring *scoring, struct run run)
{
    float carried = 0;
    uint32_t source = UINT32_MAX;
    for (uint32_t i = run.first; i < run.first + run.count; i++) {
        const struct unit *const unit = scoring->document->units + i;
        source = unit->role == ROLE_BLANK || unit->parent >= source ? source : UINT32_MAX;
        carried -= distance_from_previous(unit) * (source < i ? UNDER : AFTER);
        scoring->context[i] = carried = larger(carried, 0);
        if (scoring->points[i] - NEIGHBOUR > carried && scoring->traits[i].alarm != ALARM_EXIT) {
            carried = scoring->points[i] - NEIGHBOUR;
            source = i;
        }
    }
}

static void spread(const struct scoring *scoring, struct run run)
{
    float from_alarm = 0, from_exit = 0;
    spread_forward(scoring, run);
    for (uint32_t i = run.first + run.count; i-- > run.first;) {
        const enum alarm_level level = scoring->traits[i].alarm;
        const float distance = distance_from_previous(scoring->document->units + i);
        const float own = scoring->points[i];
        const float context = larger(scoring->context[i], larger(from_alarm, from_exit));
        scoring->points[i] = larger(own, context) +
                             (level < ALARM_ERROR ? BOTH * (own < context ? own : context) : 0);
        from_exit =
            larger(from_exit, level == ALARM_EXIT ? own - NEIGHBOUR : 0) - distance * BEFORE_EXIT;
        from_alarm = larger(from_alarm, own - NEIGHBOUR) - distance * BEFORE;
    }
}

void score_alarms(const struct scoring *scoring)
{
    for (size_t i = 0; i < scoring->document->count; i++) {
        const struct traits *const traits = scoring->traits + i;
        scoring->points[i] = 0;
        if (traits->alarm == ALARM_NONE)
            continue;
        const float kinds = repeats(scoring, ALARM_KINDS, traits->kind);
        const float wordings = repeats(scoring, ALARM_WORDINGS, traits->wording);
        scoring->points[i] =
            larger(0, weights[traits->alarm] - SAME_KIND * kinds - SAME_WORDING * wordings);
        scoring->document->units[i].score -= REPEATED * kinds / (kinds + 1);
    }
    add_points(scoring, spread);
}
