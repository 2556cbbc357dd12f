#include "cli/score.h"

#include "cli/command.h"

double option_score(const char *name, const char *text)
{
    double score;
    if (!parse_decimal(text, 1, &score))
        usage_error("%s takes a number from 0 to 1, such as 0.6, not '%s'", name, text);
    return score;
}
