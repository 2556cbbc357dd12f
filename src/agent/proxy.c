#include "agent/proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/descriptor.h"

#define PORTION BUFFER_SIZE(64 << 10, 1 << 10)
#define LONGEST_LINE BUFFER_SIZE(64 << 20, 64 << 10) /* a longer one passes unread */
#define IDLE_BYTES (16 * PORTION)

/* One direction. It reads nothing while it has something to write, so that a slow reader holds up
 * the writer, as it would without us, and never the other direction. */
struct flow {
    int from, to; /* -1 once closed */
    bool (*take)(struct session *, struct span, struct buffer *);
    int flags;           /* of `to` as it came, since other processes may share them */
    struct buffer *ours; /* lines to put between the others, or NULL */
    struct buffer received, replacement;
    size_t taken, scanned; /* of `received` */
    struct span unwritten;
    bool unread;   /* the line that is arriving passes as it comes */
    bool mid_line; /* and some of it has */
};

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void empty(struct buffer *buffer)
{
    buffer->length = 0;
    if (buffer->capacity > IDLE_BYTES)
        buffer_free(buffer);
}

/* Makes the next line, or what there is of an unread one, the text to write. */
static bool take_next(struct flow *flow, struct session *session)
{
    empty(&flow->replacement);
    if (flow->ours && flow->ours->length > 0 && !flow->mid_line) {
        const struct buffer spare = flow->replacement;
        flow->replacement = *flow->ours;
        *flow->ours = spare;
        flow->unwritten = (struct span){ flow->replacement.bytes, flow->replacement.length };
        return true;
    }
    if (flow->taken == flow->received.length)
        return false;
    const struct span all = { flow->received.bytes, flow->received.length };
    const char *const newline = span_find(span_inside(all, flow->scanned, 0), '\n');
    const struct span line =
        span_between(all.text + flow->taken, newline ? newline + 1 : span_end(all));
    flow->scanned = flow->taken + line.length;
    flow->unread |= line.length > LONGEST_LINE;
    if (!newline && !flow->unread && flow->from >= 0)
        return false;
    flow->taken = flow->scanned;
    flow->unwritten = !flow->unread && flow->take(session, line, &flow->replacement)
                          ? (struct span){ flow->replacement.bytes, flow->replacement.length }
                          : line;
    flow->unread = flow->mid_line = !newline;
    return true;
}

static void advance(struct flow *flow, struct session *session)
{
    while (flow->to >= 0 && (flow->unwritten.length > 0 || take_next(flow, session))) {
        if (flow->unwritten.length == 0)
            continue;
        const ssize_t count = write(flow->to, flow->unwritten.text, flow->unwritten.length);
        if (count >= 0) {
            flow->unwritten = span_inside(flow->unwritten, (size_t)count, 0);
        } else if (errno == EAGAIN) {
            return;
        } else if (errno != EINTR) {
            /* The writer learns that nobody reads, as it would without us. */
            close_end(&flow->from);
            break;
        }
    }
    flow->unwritten.length = 0;
    if (flow->from < 0 && flow->to >= 0) {
        fcntl(flow->to, F_SETFL, flow->flags);
        close_end(&flow->to);
    }
}

/* `most` is how much may be read. Returns how much was. */
static size_t receive(struct flow *flow, size_t most)
{
    struct buffer *const received = &flow->received;
    if (flow->taken > 0) {
        memmove(received->bytes, received->bytes + flow->taken, received->length - flow->taken);
        received->length -= flow->taken;
        flow->scanned -= flow->taken;
        flow->taken = 0;
    }
    if (received->length == 0)
        empty(received);
    /* With no memory for more of a line, what there is of it makes way. */
    if (!buffer_reserve(received, PORTION)) {
        flow->unread |= received->length > 0;
        return 0;
    }
    const ptrdiff_t count = descriptor_read(flow->from, received->bytes + received->length, most);
    if (count <= 0) {
        close_end(&flow->from);
        return 0;
    }
    buffer_set_length(received, received->length + (size_t)count);
    return (size_t)count;
}

static struct pollfd wait_of(const struct flow *flow)
{
    return flow->unwritten.length > 0 ? (struct pollfd){ flow->to, POLLOUT, 0 }
                                      : (struct pollfd){ flow->from, POLLIN, 0 };
}

static void relay(struct session *session, struct child *server, struct flow *up, struct flow *down)
{
    for (;;) {
        /* What the server left running may keep its pipe open for ever. */
        if (server->ended && server->unread == 0)
            close_end(&down->from);
        advance(up, session);
        advance(down, session);
        server->output = down->from;
        if (server->ended && down->to < 0)
            return;
        struct pollfd waits[] = { wait_of(up),
                                  wait_of(down),
                                  { server->ended ? -1 : server->wakeup, POLLIN, 0 } };
        if (poll(waits, COUNT_OF(waits), -1) <= 0)
            continue;
        if (waits[0].revents && waits[0].events == POLLIN)
            receive(up, PORTION);
        if (waits[1].revents && waits[1].events == POLLIN && server->ended)
            server->unread -= receive(down, server->unread < PORTION ? server->unread : PORTION);
        else if (waits[1].revents && waits[1].events == POLLIN)
            receive(down, PORTION);
        server->output = down->from;
        if (waits[2].revents)
            child_check(server);
    }
}

static void stop_blocking(struct flow *flow)
{
    flow->flags = fcntl(flow->to, F_GETFL);
    fcntl(flow->to, F_SETFL, flow->flags | (isatty(flow->to) ? 0 : O_NONBLOCK));
}

void proxy_relay(struct session *session, struct child *server)
{
    struct flow up = { STDIN_FILENO, server->input, session_from_client, .ours = NULL };
    struct flow down = { server->output, STDOUT_FILENO, session_from_server,
                         .ours = &session->answers };
#ifdef __GLIBC__
    /* Or each result would take its memory from the system anew, page by page. */
    mallopt(M_TOP_PAD, 4 << 20);
#endif
    signal(SIGPIPE, SIG_IGN);
    stop_blocking(&up);
    stop_blocking(&down);
    relay(session, server, &up, &down);
    buffer_free(&up.received);
    buffer_free(&up.replacement);
    buffer_free(&down.received);
    buffer_free(&down.replacement);
}
