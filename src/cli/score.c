#include "cli/score.h"

#include <stdlib.h>
#include <string.h>

#include "cli/command.h"

double option_score(const char *name, const char *text)
{
    char *end;
    const double score = strtod(text, &end);
    if (end == text || *end || text[strspn(text, "0123456789.")] || score > 1)
        usage_error("%s takes a number from 0 to 1, such as 0.6, not '%s'", name, text);
    return score;
}
