/* Claude Code ignores an answer that lacks the tool's own shape, so only the texts in the result
 * change. */
#include "cli/hook.h"

#include "fit/cut.h"
#include "tree/tape_io.h"

enum {
    HOOK_CHARACTERS = 10000, /* Claude Code's cap on a string from a hook */
    MOST_TEXTS = 64,
    BYTES_A_TOKEN = 2, /* few enough that a short text is sure of its room */
};

struct texts {
    struct node *strings[MOST_TEXTS];
    size_t count;
};

static bool has_text(const struct node *object, const char *key, const char *start)
{
    const struct node *const member = node_member(object, span_of(key));
    return node_is(member, TOON_STRING) && span_starts(node_text(member), start);
}

static bool is_text(const struct node *object, const char *key, const char *text)
{
    return has_text(object, key, text) && node_member(object, span_of(key))->length == strlen(text);
}

static void add_text(struct texts *texts, struct node *string)
{
    if (node_is(string, TOON_STRING) && string->length > 0 && texts->count < MOST_TEXTS)
        texts->strings[texts->count++] = string;
}

/* An MCP result is a string, a list of blocks, or an object with such a list. */
static struct texts texts_of(const struct node *event, struct node *response)
{
    struct texts texts = { .count = 0 };
    if (!response || !is_text(event, "hook_event_name", "PostToolUse"))
        return texts;
    if (is_text(event, "tool_name", "Bash") &&
        !node_is(node_member(response, span_of("isImage")), TOON_TRUE)) {
        add_text(&texts, node_member(response, span_of("stderr")));
        add_text(&texts, node_member(response, span_of("stdout")));
    } else if (has_text(event, "tool_name", "mcp__")) {
        struct node *const content =
            response->type == TOON_OBJECT ? node_member(response, span_of("content")) : response;
        add_text(&texts, content);
        for (uint32_t i = 0; node_is(content, TOON_ARRAY) && i < content->length; i++)
            if (is_text(content->items + i, "type", "text"))
                add_text(&texts, node_member(content->items + i, span_of("text")));
    }
    return texts;
}

/* Each text may take what the earlier ones left, less the fair shares of the later ones. */
static bool fit_texts(struct tape *tape, const struct texts *texts, struct fit_settings *settings)
{
    uint64_t claims[MOST_TEXTS], left = settings->options.max_tokens;
    bool changed = false;
    for (size_t i = 0; i < texts->count; i++)
        claims[i] = texts->strings[i]->length / BYTES_A_TOKEN + 1;
    for (size_t i = 0; i < texts->count && !tape_failed(tape); i++) {
        struct node *const string = texts->strings[i];
        const uint64_t share =
            i + 1 == texts->count ? left : fair_share(claims + i, texts->count - i, left);
        struct fitted fitted;
        settings->options.max_tokens = share > FIT_FEWEST_TOKENS ? share : FIT_FEWEST_TOKENS;
        settings->options.max_bytes = HOOK_CHARACTERS;
        if (fit_source(toon_memory_source(&(struct toon_memory){ string->text, string->length, 0 }),
                       settings, &fitted, tape->error) &&
            fitted.outcome != FIT_UNCHANGED) {
            *string = node_named(
                string->name,
                tape_string(tape, (struct span){ fitted.text.bytes, fitted.text.length }));
            changed = true;
        }
        left -= fitted.tokens < left ? fitted.tokens : left;
        buffer_free(&fitted.text);
    }
    return changed;
}

static void add_field(struct tape *tape, struct node *object, const char *key, struct node value)
{
    tape_append(tape, object, node_named(tape_name(tape, span_of(key)), value));
}

bool answer_hook(struct toon_source event, struct fit_settings *settings, struct toon_sink answer,
                 struct toon_error *error)
{
    struct tape tape;
    struct node root;
    tape_open(&tape, error);
    if (tape_read_json(&tape, event, false, (struct toon_listener){ 0 }, &root)) {
        struct node *const response = node_member(&root, span_of("tool_response"));
        const struct texts texts = texts_of(&root, response);
        if (response && fit_texts(&tape, &texts, settings)) {
            struct node specific = node_of(TOON_OBJECT), whole = specific;
            add_field(&tape, &specific, "hookEventName",
                      tape_string(&tape, span_of("PostToolUse")));
            add_field(&tape, &specific, "updatedToolOutput", *response);
            add_field(&tape, &whole, "hookSpecificOutput", specific);
            tape_write_json(&whole, answer, TOON_JSON_LINES, error);
        }
    } else if (error->status == TOON_EINPUT || error->status == TOON_ELIMIT) {
        *error = (struct toon_error){ .status = TOON_OK };
    }
    tape_close(&tape);
    return !error_failed(error);
}
