/* toon-mcp's view of the messages between a client and a server. It knows no revision of the
 * protocol, sends no request of its own, and leaves alone whatever it cannot read. */
#ifndef AGENT_SESSION_H
#define AGENT_SESSION_H

#include "agent/recent.h"
#include "agent/rules.h"

struct session {
    struct rules rules;
    struct fit_settings *for_claude; /* open, for a client that says it is Claude; or NULL */
    const char *const *skips;        /* globs for tools to leave alone, ended by NULL */
    uint64_t seed;
    struct recent requests, tools, tasks;
    struct buffer answers; /* whole lines of our own, for the client; the caller takes them away */
};

void session_open(struct session *session, struct fit_settings *fitting,
                  struct fit_settings *for_claude, const char *const *skips);
void session_close(struct session *session);

/* Each takes one line, and returns whether `replacement`, which may be empty, passes instead. */
bool session_from_client(struct session *session, struct span line, struct buffer *replacement);
bool session_from_server(struct session *session, struct span line, struct buffer *replacement);

#endif
