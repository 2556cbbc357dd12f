#include "pack/records/failure.h"

#include <strings.h>

#include "base/number.h"
#include "base/utf8.h"
#include "pack/records/hit.h"
#include "tree/io.h"

/* Any value here but null, false, zero and an empty one. */
static const char *const signs[] = { "error",
                                     "errors",
                                     "status.error",
                                     "timed_out",
                                     "_shards.failed",
                                     "_clusters.failed",
                                     "unresponsive_engines",
                                     "responseHeader.partialResults",
                                     "root.errors",
                                     "root.coverage.degraded",
                                     "search_cutoff",
                                     "incomplete_results",
                                     "failed_results" };

static const char *const statuses[] = { "status", "code", "status_code", "statusCode", NULL };

/* Lists of responses, and objects around one. */
static const char *const wrappers[] = { "responses", "results", "result", "response",
                                        "body",      "data",    NULL };

enum { LONGEST_VALUE = 120, FIRST_BAD_STATUS = 400 };

static struct span describe(struct tree *tree, struct span path, const struct node *value)
{
    struct buffer json = { 0 };
    tree_write_json(value, buffer_sink(&json), TOON_JSON_COMPACT, tree->error);
    const bool cut = json.length > LONGEST_VALUE;
    const struct span parts[] = {
        path,
        span_of(": "),
        { json.bytes, cut ? utf8_boundary(json.bytes, LONGEST_VALUE) : json.length },
        span_of(cut ? "..." : ""),
    };
    const struct node text = tree_join(tree, parts, COUNT_OF(parts));
    buffer_free(&json);
    return node_text(&text);
}

static bool is_set(const struct node *value)
{
    return value->type == TOON_NUMBER ? number_value(node_text(value)) != 0
                                      : value->type > TOON_FALSE && value->length > 0;
}

/* A word for failure, or a number from HTTP's errors up. */
static bool is_bad_status(const struct node *status)
{
    if (node_is(status, TOON_NUMBER))
        return number_value(node_text(status)) >= FIRST_BAD_STATUS;
    return node_is(status, TOON_STRING) && status->length >= 4 &&
           (strncasecmp(status->text, "erro", 4) == 0 || strncasecmp(status->text, "fail", 4) == 0);
}

static struct span failure_in(struct tree *tree, struct node *value, bool is_root)
{
    struct span failure = span_of("");
    if (value->type == TOON_OBJECT) {
        /* A hit's own `error` is data, as in a search of logs. */
        const struct hit hit = hit_read(tree, value);
        if (hit_is_result(&hit) ? hit_has(&hit, HIT_CONTENT) || !is_root
                                : hit_has(&hit, HIT_CONTENT) && !is_root)
            return failure;
        struct node sign;
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (path_value(tree, value, signs[i], &sign) && is_set(&sign))
                return describe(tree, span_of(signs[i]), &sign);
        NODE_EACH (member, value)
            if (is_root && name_is_among(member->name, statuses) && is_bad_status(member))
                return describe(tree, name_text(member->name), member);
        if (node_is(node_member(value, span_of("success")), TOON_FALSE))
            return span_of("success: false");
    }
    NODE_EACH (item, value)
        if (failure.length == 0 &&
            (value->type == TOON_ARRAY || name_is_among(item->name, wrappers)))
            failure = failure_in(tree, item, false);
    return failure;
}

struct span failure_of_search(struct tree *tree, struct node *response)
{
    return failure_in(tree, response, true);
}
