/* Claude Code ignores an answer that lacks the tool's own shape, so only the texts in the result
 * change. */
#include "agent/hook.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/claude.h"
#include "agent/content.h"
#include "agent/file_reads.h"
#include "agent/printout.h"
#include "base/source.h"

struct hook {
    struct tree tree;
    struct rules rules;
    struct splice event;
};

/* A file in which Claude Code put what it found too long, so the limit is less than its size. */
static int open_overflow(struct tree *tree, struct span path, uint64_t promised,
                         struct limit *limit)
{
    const int file = open(splice_terminated(tree, path), O_RDONLY | O_NONBLOCK);
    struct stat status;
    if (file < 0)
        return -1;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < 2 ||
        (uint64_t)status.st_size < promised) {
        close(file);
        return -1;
    }
    if (limit->bytes == 0 || (uint64_t)status.st_size <= limit->bytes)
        limit->bytes = (size_t)status.st_size - 1;
    return file;
}

static bool rework_overflow(struct hook *hook, int file, struct limit limit, struct span *json)
{
    struct printout printout;
    const bool reworked = printout_open(&printout, descriptor_source(&file), hook->tree.error) &&
                          printout_rework(&printout, &hook->tree, &hook->rules, limit);
    if (reworked)
        *json =
            splice_quote(&hook->tree, (struct span){ printout.text.bytes, printout.text.length });
    printout_close(&printout);
    return reworked;
}

/* Of a long output, `stdout` is only the start. */
static bool rework_long_bash(struct hook *hook, struct splice *result, struct slot *output)
{
    const char *const size =
        splice_terminated(&hook->tree, splice_json(result, "persistedOutputSize"));
    struct limit limit = CLAUDE_BASH;
    const int file = open_overflow(&hook->tree, splice_string(result, "persistedOutputPath"),
                                   strtoull(size, NULL, 10), &limit);
    if (file < 0)
        return false;
    const bool reworked = rework_overflow(hook, file, limit, &output->json);
    close(file);
    splice_remove(result, "persistedOutputPath");
    splice_remove(result, "persistedOutputSize");
    return reworked;
}

static bool rework_streams(struct hook *hook, const struct splice *result)
{
    struct slot *const streams[] = { splice_member(result, "stdout"),
                                     splice_member(result, "stderr") };
    const size_t count = splice_string(result, "stderr").length > 0 ? 2 : 1;
    struct block blocks[] = { { .text = splice_string(result, "stdout") },
                              { .text = splice_string(result, "stderr") } };
    /* The line that says that the folder was reset does not count against the output. */
    struct limit limit = CLAUDE_BASH;
    limit.bytes += blocks[1].text.length < limit.bytes ? blocks[1].text.length : 0;
    if (!rules_apply(&hook->tree, &hook->rules, limit, blocks, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (blocks[i].changed || blocks[i].removed)
            streams[i]->json =
                splice_quote(&hook->tree, blocks[i].removed ? span_of("") : blocks[i].text);
    return true;
}

static bool rework_bash(struct hook *hook, struct span *json)
{
    struct splice result;
    splice_read(&hook->tree, *json, TOON_OBJECT, &result);
    struct slot *const output = splice_member(&result, "stdout");
    /* Of a command that goes on in the background, this is not the whole. */
    if (!output || span_is(splice_json(&result, "isImage"), "true") ||
        splice_string(&result, "backgroundTaskId").length > 0)
        return false;
    if (!(splice_string(&result, "persistedOutputPath").length > 0
              ? rework_long_bash(hook, &result, output)
              : rework_streams(hook, &result)))
        return false;
    *json = splice_write(&hook->tree, &result);
    return true;
}

/* The file that a notice of Claude Code names in place of a long MCP result. A server could send
 * the same words, so only a file among this session's results is believed. */
static struct span overflow_path(struct hook *hook, struct span notice)
{
    const struct span transcript = splice_string(&hook->event, "transcript_path");
    if (!span_starts(notice, "Error: result (") || !span_ends(transcript, ".jsonl"))
        return span_of("");
    const struct span folder = SPLICE_JOIN(
        &hook->tree, span_inside(transcript, 0, strlen(".jsonl")), span_of("/tool-results/"));
    const char *const start = folder.length > 0 ? span_search(notice, folder) : NULL;
    const char *const end = span_search(notice, span_of(".\nFormat: "));
    return start && end && end > start + folder.length &&
                   !span_find(span_between(start + folder.length, end), '/')
               ? span_between(start, end)
               : span_of("");
}

static bool rework_blocks(struct hook *hook, struct limit limit, struct slot *blocks)
{
    return content_rework(&hook->tree, &hook->rules, limit, blocks, &(struct span){ "", 0 });
}

static bool rework_long_mcp(struct hook *hook, struct span path, struct slot *notice)
{
    struct limit limit = CLAUDE_MCP;
    int file = open_overflow(&hook->tree, path, 0, &limit);
    if (file < 0)
        return false;
    struct buffer blocks = { 0 };
    bool reworked;
    if (span_search(notice->text,
                    span_of("\nFormat: JSON array with schema: [{type: string, text: "))) {
        reworked = source_read_all(descriptor_source(&file), SIZE_MAX, &blocks, hook->tree.error);
        notice->json = (struct span){ blocks.bytes, blocks.length };
        reworked = reworked && rework_blocks(hook, limit, notice);
    } else {
        reworked = rework_overflow(hook, file, limit, &notice->json);
    }
    buffer_free(&blocks);
    close(file);
    return reworked;
}

static bool rework_string(struct hook *hook, struct slot *string)
{
    const struct span path = overflow_path(hook, string->text);
    struct block block = { .text = string->text };
    if (path.length > 0)
        return rework_long_mcp(hook, path, string);
    if (!rules_apply(&hook->tree, &hook->rules, CLAUDE_MCP, &block, 1))
        return false;
    string->json = splice_quote(&hook->tree, block.text);
    return true;
}

/* An MCP result is a string, a list of blocks, or an object whose content is either. */
static bool rework_mcp(struct hook *hook, struct slot *response)
{
    struct splice result;
    const bool wrapped = splice_enter(&hook->tree, response, TOON_OBJECT, &result);
    struct slot *const content = wrapped ? splice_member(&result, "content") : response;
    if (!content || !(content->type == TOON_STRING ? rework_string(hook, content)
                                                   : rework_blocks(hook, CLAUDE_MCP, content)))
        return false;
    if (wrapped)
        response->json = splice_write(&hook->tree, &result);
    return true;
}

static bool rework_response(struct hook *hook, struct slot *response)
{
    const struct splice input = splice_object(&hook->tree, &hook->event, "tool_input");
    struct span tool = splice_string(&hook->event, "tool_name");
    if (!response || !span_is(splice_string(&hook->event, "hook_event_name"), "PostToolUse"))
        return false;
    if (span_is(tool, "Bash"))
        return !line_reads_file(&hook->tree, splice_string(&input, "command")) &&
               rework_bash(hook, &response->json);
    /* The name is mcp__SERVER__TOOL. */
    const char *const mark = span_take(&tool, "mcp__") ? span_search(tool, span_of("__")) : NULL;
    return mark && !call_reads_file(&hook->tree, span_between(mark + 2, span_end(tool)), &input) &&
           rework_mcp(hook, response);
}

bool answer_hook(struct toon_source event, struct fit_settings *settings, struct toon_sink answer,
                 struct toon_error *error)
{
    static const char opening[] =
        "{\"hookSpecificOutput\":{\"hookEventName\":\"PostToolUse\",\"updatedToolOutput\":";
    struct toon_error trouble = { .status = TOON_OK };
    struct buffer text = { 0 };
    struct hook hook;
    tree_open(&hook.tree, &trouble);
    rules_open(&hook.rules, settings);
    if (source_read_all(event, SIZE_MAX, &text, error) &&
        splice_read(&hook.tree, (struct span){ text.bytes, text.length }, TOON_OBJECT,
                    &hook.event)) {
        struct slot *const response = splice_member(&hook.event, "tool_response");
        const struct span line =
            rework_response(&hook, response)
                ? SPLICE_JOIN(&hook.tree, span_of(opening), response->json, span_of("}}\n"))
                : span_of("");
        if (line.length > 0 && !error_failed(&trouble) &&
            !answer.write(answer.context, line.text, line.length))
            error_system(error, "write the output");
    }
    if (error_failed(&trouble))
        listener_note(&settings->notes, "%s, so the result stays as it is", trouble.reason);
    tree_close(&hook.tree);
    buffer_free(&text);
    return !error_failed(error);
}
