/* toon-run: a command's output, once the command has ended. */
#ifndef AGENT_RUN_H
#define AGENT_RUN_H

#include "agent/child.h"
#include "agent/rules.h"

/* Gives the sink what the captured child prints, and waits for it. False with errno set if the sink
 * fails. `trouble` says why output passed as it was, or has no saved copy. */
bool run_collect(struct child *child, char *const *command, const struct rules *rules,
                 struct toon_sink sink, struct toon_error *trouble);

/* What the command left running may go on printing. That passes to standard output as it is. */
void run_release(const struct child *child);

/* Writes to standard output, unbuffered. */
struct toon_sink run_standard_output(void);

#endif
