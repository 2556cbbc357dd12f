/* A score given as an option or a setting. */
#ifndef CLI_SCORE_H
#define CLI_SCORE_H

/* Exits unless `text`, the value of `name`, is a number from 0 to 1. */
double option_score(const char *name, const char *text);

#endif
