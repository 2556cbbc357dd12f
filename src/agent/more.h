/* The tool that toon-mcp adds under a budget, with which a model reads more of a saved result. */
#ifndef AGENT_MORE_H
#define AGENT_MORE_H

#include "agent/rules.h"
#include "agent/splice.h"

#define MORE_TOOL "toon_more"

/* Its entry in a list of tools. */
extern const char more_listing[];

/* The whole message that answers a call of it. `id` is the request's, as JSON. */
struct span more_answer(struct tree *tree, const struct rules *rules, struct span id,
                        const struct splice *arguments);

#endif
