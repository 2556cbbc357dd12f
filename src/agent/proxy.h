/* toon-mcp: moving lines between our standard streams and a server's, both ways at once. */
#ifndef AGENT_PROXY_H
#define AGENT_PROXY_H

#include "agent/child.h"
#include "agent/session.h"

/* Returns when the server has ended, and all that it wrote has passed. */
void proxy_relay(struct session *session, struct child *server);

#endif
