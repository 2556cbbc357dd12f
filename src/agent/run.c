#include "agent/run.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "agent/claude.h"
#include "agent/file_reads.h"
#include "agent/printout.h"
#include "base/descriptor.h"
#include "base/source.h"

static ptrdiff_t read_child(void *context, char *bytes, size_t size)
{
    return child_read(context, bytes, size);
}

static bool copy(struct toon_source source, struct toon_sink sink)
{
    char bytes[1 << 16];
    for (ptrdiff_t count; (count = source.read(source.context, bytes, sizeof bytes)) > 0;)
        if (!sink.write(sink.context, bytes, (size_t)count))
            return false;
    return true;
}

static bool put(struct toon_sink sink, const struct buffer *text)
{
    return text->length == 0 || sink.write(sink.context, text->bytes, text->length);
}

static bool put_reworked(struct child *child, struct tree *tree, const struct rules *rules,
                         struct toon_sink sink)
{
    static const char lost[] = "\n[toon-run failed, and lost output here]\n";
    const struct toon_source source = { read_child, NULL, child };
    struct printout printout;
    const bool read = printout_open(&printout, source, tree->error);
    if (printout.whole)
        child_wait(child);
    /* Of a long output the status comes too late, so there the smaller limit holds. */
    const struct limit limit = rules->fitting->has_budget             ? NO_LIMIT
                               : printout.whole && child->status == 0 ? CLAUDE_BASH
                                                                      : CLAUDE_FAILED_BASH;
    const bool reworked = read && printout_rework(&printout, tree, rules, limit);
    if (!reworked && rules->fitting->explain)
        listener_note(&rules->fitting->notes, "the output passes as it is");
    bool written;
    if (reworked || (printout.spent && printout.text.length > 0))
        written = put(sink, &printout.text);
    else
        written = put(sink, &printout.start) &&
                  (!printout.spent || sink.write(sink.context, lost, sizeof lost - 1)) &&
                  copy(source, sink);
    printout_close(&printout);
    return written;
}

bool run_collect(struct child *child, char *const *command, const struct rules *rules,
                 struct toon_sink sink, struct toon_error *trouble)
{
    struct tree tree;
    tree_open(&tree, trouble);
    const bool written = command_reads_file(&tree, command)
                             ? copy((struct toon_source){ read_child, NULL, child }, sink)
                             : put_reworked(child, &tree, rules, sink);
    const int reason = errno;
    tree_close(&tree);
    if (!written) {
        close(child->output);
        child->output = -1;
    }
    child_wait(child);
    errno = reason;
    return written;
}

void run_release(const struct child *child)
{
    int output = child->output;
    struct pollfd pipe = { output, POLLIN, 0 };
    if (output < 0)
        return;
    if (poll(&pipe, 1, 0) > 0 && (pipe.revents & POLLHUP)) {
        copy(descriptor_source(&output), run_standard_output());
    } else if (fork() == 0) {
        close(STDIN_FILENO);
        close(STDERR_FILENO);
        copy(descriptor_source(&output), run_standard_output());
        _exit(0);
    }
}

static bool write_standard_output(void *context, const char *bytes, size_t size)
{
    (void)context;
    return descriptor_write(STDOUT_FILENO, bytes, size);
}

struct toon_sink run_standard_output(void)
{
    return (struct toon_sink){ write_standard_output, NULL };
}
