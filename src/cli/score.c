#include "cli/score.h"

#include "cli/command.h"

double option_score(const char *name, const char *text)
{
    double score;
    if (!parse_decimal(text, 1, &score))
        usage_error("%s takes a number from 0 to 1, such as 0.6, not '%s'", name, text);
    return score;
}

void option_set_score(const struct option_use *use)
{
    char name[32];
    snprintf(name, sizeof name, "--%s", use->option.name);
    *(double *)use->target = option_score(name, use->option.value);
}
