/* The content of an MCP tool's result under the rules. Only blocks of text change. */
#ifndef AGENT_CONTENT_H
#define AGENT_CONTENT_H

#include "agent/rules.h"
#include "agent/splice.h"

/* `content` is an array, and `structure` the JSON of structuredContent or empty. Some clients
 * show only the one and some only the other, so the structure moves into the text, and is then
 * left empty. Returns whether either changed. */
bool content_rework(struct tree *tree, const struct rules *rules, struct limit limit,
                    struct slot *content, struct span *structure);

#endif
