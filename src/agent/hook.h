/* toon-fit --hook claude. */
#ifndef AGENT_HOOK_H
#define AGENT_HOOK_H

#include "api/fitting.h"

/* Writes the answer to a PostToolUse event of Claude Code, or nothing if the result is to stay.
 * Trouble with the result is no failure: it stays, and the settings' listener hears why. */
bool answer_hook(struct toon_source event, struct fit_settings *settings, struct toon_sink answer,
                 struct toon_error *error);

#endif
