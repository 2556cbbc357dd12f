#include "agent/session.h"

#include <fnmatch.h>

#include "agent/content.h"
#include "agent/file_reads.h"
#include "agent/more.h"
#include "base/hash.h"

enum request_kind { REQUEST_OTHER, REQUEST_FIRST_PAGE, REQUEST_PAGE, REQUEST_CALL, REQUEST_TASK };

/* A client holds a tool's outputSchema unless it was listed here, and then needs the structure. */
enum tool_kind { TOOL_UNLISTED, TOOL_LISTED, TOOL_LEFT_ALONE };

void session_open(struct session *session, struct fit_settings *fitting,
                  struct fit_settings *for_claude, const char *const *skips)
{
    *session = (struct session){ .for_claude = for_claude, .skips = skips, .seed = hash_seed() };
    rules_open(&session->rules, fitting);
    session->rules.tool = MORE_TOOL;
}

void session_close(struct session *session)
{
    recent_free(&session->requests);
    recent_free(&session->tools);
    recent_free(&session->tasks);
    buffer_free(&session->answers);
}

static uint64_t key_of(const struct session *session, struct span text)
{
    return hash_text(session->seed, text.text, text.length);
}

/* 1 and "1" differ. */
static uint64_t key_of_id(const struct session *session, const struct slot *id)
{
    return key_of(session, id->text) + id->type;
}

static bool is_skipped(const struct session *session, struct tree *tree, struct span name)
{
    for (const char *const *glob = session->skips; *glob; glob++)
        if (fnmatch(*glob, splice_terminated(tree, name), 0) == 0)
            return true;
    return false;
}

/* Unless the server has a tool of that name itself. */
static bool offers_more(const struct session *session)
{
    return session->rules.fitting->has_budget &&
           recent_get(&session->tools, key_of(session, span_of(MORE_TOOL))).kind == TOOL_UNLISTED;
}

/* The client names itself in the handshake or, where there is none, in every request. */
static void note_client(struct session *session, struct tree *tree, const struct splice *params)
{
    const struct splice meta = splice_object(tree, params, "_meta");
    const struct splice client =
        splice_member(params, "clientInfo")
            ? splice_object(tree, params, "clientInfo")
            : splice_object(tree, &meta, "io.modelcontextprotocol/clientInfo");
    const struct span name = splice_string(&client, "name");
    if (span_starts(name, "claude") || span_starts(name, "Claude"))
        session->rules.fitting = session->for_claude;
    if (name.length > 0)
        session->for_claude = NULL;
}

/* Returns our own answer, if the message is not for the server. */
static struct span take_request(struct session *session, struct tree *tree,
                                const struct splice *message)
{
    const struct span method = splice_string(message, "method");
    const struct slot *const id = splice_member(message, "id");
    if (method.length == 0)
        return method;
    const struct splice params = splice_object(tree, message, "params");
    const struct slot *const cancelled = splice_member(&params, "requestId");
    if (cancelled && span_is(method, "notifications/cancelled") &&
        recent_get(&session->requests, key_of_id(session, cancelled)).kind >= REQUEST_CALL)
        recent_take(&session->requests, key_of_id(session, cancelled));
    if (!id)
        return span_of("");
    if (session->for_claude)
        note_client(session, tree, &params);
    struct recent_entry request = { .kind = REQUEST_OTHER };
    if (span_is(method, "tools/list")) {
        request.kind =
            splice_string(&params, "cursor").length > 0 ? REQUEST_PAGE : REQUEST_FIRST_PAGE;
    } else if (span_is(method, "tools/call")) {
        const struct span name = splice_string(&params, "name");
        const struct splice arguments = splice_object(tree, &params, "arguments");
        if (span_is(name, MORE_TOOL) && offers_more(session))
            return more_answer(tree, &session->rules, id->json, &arguments);
        if (!is_skipped(session, tree, name) && !call_reads_file(tree, name, &arguments))
            request = (struct recent_entry){ .tool = key_of(session, name), .kind = REQUEST_CALL };
    } else if (span_is(method, "tasks/result") || span_is(method, "tasks/get")) {
        request = recent_get(&session->tasks, key_of(session, splice_string(&params, "taskId")));
        request.kind = request.kind && span_is(method, "tasks/get") ? REQUEST_TASK : request.kind;
    }
    request.key = key_of_id(session, id);
    if (request.kind == REQUEST_OTHER)
        recent_take(&session->requests, request.key);
    else
        recent_put(&session->requests, request);
    return span_of("");
}

/* A widget reads the result as it was sent. */
static bool has_widget(struct tree *tree, const struct splice *owner)
{
    const struct splice meta = splice_object(tree, owner, "_meta");
    return splice_member(&meta, "ui") || splice_member(&meta, "ui/resourceUri") ||
           splice_member(&meta, "openai/outputTemplate");
}

static bool rework_listing(struct session *session, struct tree *tree, const struct splice *result,
                           bool first)
{
    struct slot *const list = splice_member(result, "tools");
    struct splice tools, tool;
    bool changed = false;
    if (!list || !splice_enter(tree, list, TOON_ARRAY, &tools))
        return false;
    SLOT_EACH (item, &tools) {
        splice_enter(tree, item, TOON_OBJECT, &tool);
        const struct span name = splice_string(&tool, "name");
        const bool alone =
            is_skipped(session, tree, name) || tool_reads_files(name) || has_widget(tree, &tool);
        recent_put(&session->tools, (struct recent_entry){ key_of(session, name), 0,
                                                           alone ? TOOL_LEFT_ALONE : TOOL_LISTED });
        if (!alone && splice_remove(&tool, "outputSchema")) {
            item->json = splice_write(tree, &tool);
            changed = true;
        }
    }
    if (first && offers_more(session)) {
        splice_add(tree, &tools, "", span_of(more_listing));
        changed = true;
    }
    list->json = changed ? splice_write(tree, &tools) : list->json;
    return changed;
}

static bool rework_result(struct session *session, struct tree *tree, struct splice *result,
                          uint64_t tool)
{
    const enum tool_kind kind = recent_get(&session->tools, tool).kind;
    const struct span type = splice_string(result, "resultType");
    if (kind == TOOL_LEFT_ALONE || (type.length > 0 && !span_is(type, "complete")) ||
        has_widget(tree, result))
        return false;
    struct slot *const slot = splice_member(result, "content");
    struct slot none = { .json = span_of("[]") };
    const struct span sent =
        kind == TOOL_LISTED ? splice_json(result, "structuredContent") : span_of("");
    struct span structure = sent;
    if (!content_rework(tree, &session->rules, NO_LIMIT, slot ? slot : &none, &structure))
        return false;
    if (!slot)
        splice_add(tree, result, "\"content\":", none.json);
    if (structure.length < sent.length)
        splice_remove(result, "structuredContent");
    return true;
}

static bool rework_task(struct session *session, struct tree *tree, const struct splice *task,
                        uint64_t tool)
{
    struct splice result = splice_object(tree, task, "result");
    if (!span_is(splice_string(task, "status"), "completed") ||
        !rework_result(session, tree, &result, tool))
        return false;
    splice_member(task, "result")->json = splice_write(tree, &result);
    return true;
}

/* The answer to a call is the result, or a task that has it now or will. */
static bool rework_answer(struct session *session, struct tree *tree, struct splice *result,
                          struct recent_entry request)
{
    const struct splice inner = splice_object(tree, result, "task");
    const struct span task = splice_string(inner.first ? &inner : result, "taskId");
    if (request.kind == REQUEST_FIRST_PAGE || request.kind == REQUEST_PAGE)
        return rework_listing(session, tree, result, request.kind == REQUEST_FIRST_PAGE);
    if (request.kind == REQUEST_CALL && task.length == 0)
        return rework_result(session, tree, result, request.tool);
    if (request.kind == REQUEST_CALL)
        recent_put(&session->tasks,
                   (struct recent_entry){ key_of(session, task), request.tool, REQUEST_CALL });
    return rework_task(session, tree, result, request.tool);
}

/* Returns the message as it is to be, if that differs. */
static struct span rework_message(struct session *session, struct tree *tree,
                                  const struct splice *message)
{
    const struct slot *const id = splice_member(message, "id");
    const bool answers = id && !splice_member(message, "method");
    const char *const key = answers ? "result" : "params";
    struct recent_entry request = { .kind = REQUEST_OTHER };
    if (answers)
        request = recent_take(&session->requests, key_of_id(session, id));
    if (answers ? request.kind == REQUEST_OTHER
                : !span_starts(splice_string(message, "method"), "notifications/tasks"))
        return span_of("");
    struct splice body = splice_object(tree, message, key);
    if (!answers)
        request = recent_get(&session->tasks, key_of(session, splice_string(&body, "taskId")));
    if (!body.first || request.kind == REQUEST_OTHER ||
        !(answers ? rework_answer(session, tree, &body, request)
                  : rework_task(session, tree, &body, request.tool)))
        return span_of("");
    splice_member(message, key)->json = splice_write(tree, &body);
    return splice_write(tree, message);
}

static bool put(struct buffer *buffer, struct span text, const struct tree *tree)
{
    return !tree_failed(tree) &&
           (buffer_append(buffer, text.text, text.length) || error_memory(tree->error));
}

/* What we answer ourselves leaves the batch, and is answered in a batch of its own. */
static struct span take_batch(struct session *session, struct tree *tree, struct splice *batch,
                              struct span *rest)
{
    struct splice answers = { .opening = span_of("["), .closing = span_of("]") }, message;
    bool remains = false;
    SLOT_EACH (item, batch) {
        splice_enter(tree, item, TOON_OBJECT, &message);
        const struct span answer = take_request(session, tree, &message);
        item->removed = answer.length > 0;
        remains |= !item->removed;
        if (item->removed)
            splice_add(tree, &answers, "", answer);
    }
    *rest = remains && answers.first ? splice_write(tree, batch) : span_of("");
    return answers.first ? splice_write(tree, &answers) : span_of("");
}

bool session_from_client(struct session *session, struct span line, struct buffer *replacement)
{
    struct toon_error error = { .status = TOON_OK };
    struct span answer = span_of(""), rest = answer;
    struct splice message;
    struct tree tree;
    tree_open(&tree, &error);
    if (splice_read(&tree, line, TOON_OBJECT, &message))
        answer = take_request(session, &tree, &message);
    else if (splice_read(&tree, line, TOON_ARRAY, &message))
        answer = take_batch(session, &tree, &message, &rest);
    const bool answered = answer.length > 0 && put(replacement, rest, &tree) &&
                          put(&session->answers, SPLICE_JOIN(&tree, answer, span_of("\n")), &tree);
    tree_close(&tree);
    return answered;
}

static struct span rework_batch(struct session *session, struct tree *tree,
                                const struct splice *batch)
{
    struct splice message;
    bool changed = false;
    SLOT_EACH (item, batch) {
        splice_enter(tree, item, TOON_OBJECT, &message);
        const struct span reworked = rework_message(session, tree, &message);
        item->json = reworked.length > 0 ? reworked : item->json;
        changed |= reworked.length > 0;
    }
    return changed ? splice_write(tree, batch) : span_of("");
}

bool session_from_server(struct session *session, struct span line, struct buffer *replacement)
{
    struct toon_error error = { .status = TOON_OK };
    struct span reworked = span_of("");
    struct splice message;
    struct tree tree;
    tree_open(&tree, &error);
    const bool single = splice_read(&tree, line, TOON_OBJECT, &message);
    const bool read = single || splice_read(&tree, line, TOON_ARRAY, &message);
    if (read)
        reworked = single ? rework_message(session, &tree, &message)
                          : rework_batch(session, &tree, &message);
    const bool replaced = reworked.length > 0 && put(replacement, reworked, &tree);
    if (error_failed(&error))
        listener_note(&session->rules.fitting->notes, "%s, so a message passes as it is",
                      error.reason);
    /* A listing may have passed with its schemas. */
    if ((!read || error_failed(&error)) && span_search(line, span_of("\"outputSchema\"")))
        for (size_t i = 0; i < session->tools.count; i++)
            session->tools.entries[i].kind = TOOL_LEFT_ALONE;
    tree_close(&tree);
    return replaced;
}
