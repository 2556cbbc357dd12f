/* Any stream of messages through toon-mcp's session. The first byte says whether there is a budget.
 * A line that starts with '>' is the client's, and any other the server's. */
#include <stdlib.h>

#include "agent/file_reads.h"
#include "agent/session.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(holds) ((holds) ? (void)0 : abort())

/* Writing what was read gives the same bytes. */
static bool read_message(struct tree *tree, struct span line, struct splice *message)
{
    const bool read = splice_read(tree, line, TOON_OBJECT, message) ||
                      splice_read(tree, line, TOON_ARRAY, message);
    REQUIRE(!read || span_equal(splice_write(tree, message), line));
    return read;
}

/* A changed message is one line of JSON, in which only a result differs. */
static void check_change(struct tree *tree, struct span line, struct span changed)
{
    struct splice before, after;
    REQUIRE(read_message(tree, line, &before) && read_message(tree, changed, &after));
    REQUIRE(span_count(changed, '\n') == span_count(line, '\n'));
    const struct slot *other = after.first;
    SLOT_EACH (slot, &before) {
        REQUIRE(other && span_equal(slot->before, other->before));
        if (span_ends(before.opening, "[") && !span_equal(slot->json, other->json))
            check_change(tree, slot->json, other->json);
        else if (!span_is(slot->key, "result") && !span_is(slot->key, "params"))
            REQUIRE(span_equal(slot->json, other->json));
        other = other->next;
    }
    REQUIRE(!other);
}

static void take_line(struct session *session, struct span line)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer changed = { 0 };
    struct splice message;
    struct tree tree;
    tree_open(&tree, &error);
    read_message(&tree, line, &message);
    line_reads_file(&tree, line);
    if (span_take(&line, ">")) {
        const bool answered = session_from_client(session, line, &changed);
        const struct span answer = { session->answers.bytes, session->answers.length };
        REQUIRE(answered == (answer.length > 0));
        REQUIRE(!answered ||
                (session->rules.fitting->has_budget && read_message(&tree, answer, &message) &&
                 span_count(answer, '\n') == 1));
        session->answers.length = 0;
    } else if (session_from_server(session, line, &changed)) {
        check_change(&tree, line, (struct span){ changed.bytes, changed.length });
    }
    buffer_free(&changed);
    tree_close(&tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct fit_settings fitting = FIT_DEFAULTS;
    static const char *const skips[] = { "skip*", NULL };
    struct session session;
    if (size == 0)
        return 0;
    if (!fitting.options.counter)
        REQUIRE(fit_settings_open(&fitting, &(struct toon_error){ .status = TOON_OK }));
    fitting.has_budget = bytes[0] & 1;
    fitting.options.max_tokens = FIT_FEWEST_TOKENS + bytes[0];
    fitting.folder = "build/fuzz/saved";
    session_open(&session, &fitting, &fitting, skips);
    for (struct span rest = { (const char *)bytes + 1, size - 1 }; rest.length > 0;) {
        const char *const newline = span_find(rest, '\n');
        const struct span line = newline ? span_between(rest.text, newline + 1) : rest;
        take_line(&session, line);
        rest = span_inside(rest, line.length, 0);
    }
    session_close(&session);
    return 0;
}
