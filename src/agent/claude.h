/* What Claude Code shows its model, as measured in version 2.1.328. */
#ifndef AGENT_CLAUDE_H
#define AGENT_CLAUDE_H

#include "agent/rules.h"

/* The room leaves some for the lines that it adds. */
#define CLAUDE_BASH ((struct limit){ .bytes = 30000, .room = 29800 })
#define CLAUDE_FAILED_BASH ((struct limit){ .bytes = 30000, .characters = 11000, .room = 9900 })
#define CLAUDE_MCP ((struct limit){ .characters = 50000, .room = 40000 })

/* `status` is as from wait(2), and `line` is the model's command. */
struct limit claude_bash_limit(struct tree *tree, struct span line, int status);

/* The name of the tokenizer for Claude, or NULL if the build lacks it. */
const char *claude_tokenizer(void);

#endif
