/* toon-fit --hook claude. */
#ifndef CLI_HOOK_H
#define CLI_HOOK_H

#include "api/fitting.h"

/* Writes the answer to a PostToolUse event of Claude Code, or nothing. Uses up the budget. */
bool answer_hook(struct toon_source event, struct fit_settings *settings, struct toon_sink answer,
                 struct toon_error *error);

#endif
