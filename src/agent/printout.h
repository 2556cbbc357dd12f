/* What a command printed, which may be too long to hold. */
#ifndef AGENT_PRINTOUT_H
#define AGENT_PRINTOUT_H

#include "agent/rules.h"

struct printout {
    struct toon_source source;
    struct buffer start;
    size_t offset; /* in `start`, of what the fitter reads next */
    bool whole;    /* `start` is all there is */
    bool spent;    /* more than `start` was read */
    struct buffer text;
};

/* Reads the start. It needs closing whether or not this succeeds. */
bool printout_open(struct printout *printout, struct toon_source source, struct toon_error *error);
void printout_close(struct printout *printout);

/* Returns whether `text` is to be shown in its place. */
bool printout_rework(struct printout *printout, struct tree *tree, const struct rules *rules,
                     struct limit limit);

#endif
