/* A score given as an option or a setting. */
#ifndef CLI_SCORE_H
#define CLI_SCORE_H

#include "api/option.h"

/* Exits unless `text`, the value of `name`, is a number from 0 to 1. */
double option_score(const char *name, const char *text);

/* The same, as the setter of a double. */
void option_set_score(const struct option_use *use);

#endif
