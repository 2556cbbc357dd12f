#include "schema/pattern.h"

#include "base/digits.h"
#include "base/match_work.h"
#include "base/utf8.h"

enum { MATCH_LIMIT = 5000000, DEPTH_LIMIT = 250000, HEAP_LIMIT_KIB = 64 << 10, MOVES_A_STEP = 4 };

#define SPACES "\\t-\\r \\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff"
#define NON_SPACES                                                                                 \
    "\\u0000-\\u0008\\u000e-\\u001f!-\\u009f\\u00a1-\\u167f\\u1681-\\u1fff\\u200b-\\u2027"         \
    "\\u202a-\\u202e\\u2030-\\u205e\\u2060-\\u2fff\\u3001-\\ufefe\\uff00-\\u{10ffff}"

/* What PCRE2 reads otherwise, and has no option for. */
static const struct respelling {
    const char *ecma, *outside_class, *in_class;
} respellings[] = {
    { "\\s", "[" SPACES "]", SPACES },
    { "\\S", "[^" SPACES "]", NON_SPACES },
    { "\\v", "\\u000b", "\\u000b" },
    { ".", "[^\\n\\r\\u2028\\u2029]", "\\." },
};

/* Takes `\uD83D\uDE00`, and gives its character; else 0. */
static uint32_t take_surrogate_pair(struct span *rest)
{
    struct span text = *rest;
    uint32_t halves[2] = { 0 };
    for (size_t i = 0; i < 2 && span_take(&text, "\\u") && text.length >= 4; i++) {
        halves[i] = (uint32_t)digits_value((struct span){ text.text, 4 }, 16);
        text = span_inside(text, 4, 0);
    }
    if (!is_high_surrogate(halves[0]) || !is_low_surrogate(halves[1]))
        return 0;
    *rest = text;
    return join_surrogates(halves[0], halves[1]);
}

/* Takes a character or an escape, and appends it as PCRE2 needs it. */
static bool respell_next(struct span *rest, bool in_class, struct buffer *pcre)
{
    char pair[sizeof "\\u{10ffff}"];
    const uint32_t character = take_surrogate_pair(rest);
    if (character)
        return buffer_append(
            pcre, pair,
            (size_t)snprintf(pair, sizeof pair, "\\u{%x}", (unsigned)character % 0x110000));
    const struct span next = { rest->text, rest->text[0] == '\\' && rest->length > 1 ? 2 : 1 };
    struct span spelled = next;
    *rest = span_inside(*rest, next.length, 0);
    for (size_t i = 0; i < COUNT_OF(respellings); i++)
        if (span_is(next, respellings[i].ecma))
            spelled = span_of(in_class ? respellings[i].in_class : respellings[i].outside_class);
    /* In `[\w-.]` the hyphen is itself. */
    const bool no_range = in_class && next.length == 2 && byte_is_among(next.text[1], "dDsSwW") &&
                          span_take(rest, "-");
    return buffer_append(pcre, spelled.text, spelled.length) &&
           buffer_append(pcre, "\\-", no_range ? 2 : 0);
}

static bool respell(struct span rest, struct buffer *pcre)
{
    bool added = buffer_reserve(pcre, 1);
    for (bool in_class = false; added && rest.length > 0;) {
        in_class = in_class ? rest.text[0] != ']' : rest.text[0] == '[';
        added = respell_next(&rest, in_class, pcre);
    }
    return added;
}

static void *allocate(size_t size, void *tree)
{
    return tree_allocate(tree, size, 1);
}

static void leave_to_tree(void *memory, void *tree)
{
    (void)memory;
    (void)tree;
}

const struct pattern *pattern_compile(struct tree *tree, struct span source)
{
    /* Without PCRE2_UCP, \d, \w and \b know only ASCII, as in ECMA-262. */
    const uint32_t options = PCRE2_UTF | PCRE2_NEVER_UCP | PCRE2_NEVER_BACKSLASH_C |
                             PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                             PCRE2_MATCH_UNSET_BACKREF | PCRE2_AUTO_CALLOUT;
    struct buffer pcre = { 0 };
    struct pattern *const pattern = tree_allocate(tree, 1, sizeof *pattern);
    pcre2_general_context *const memory =
        pcre2_general_context_create(allocate, leave_to_tree, tree);
    pcre2_compile_context *const context = memory ? pcre2_compile_context_create(memory) : NULL;
    int fault = 0;
    if (pattern && context && respell(source, &pcre)) {
        pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALT_BSUX);
        *pattern =
            (struct pattern){ source, pcre2_compile((PCRE2_SPTR)pcre.bytes, pcre.length, options,
                                                    &fault, &(size_t){ 0 }, context) };
    } else {
        error_memory(tree->error);
    }
    buffer_free(&pcre);
    if (pattern && !pattern->code) {
        PCRE2_UCHAR reason[120] = { 0 };
        pcre2_get_error_message(fault, reason, sizeof reason);
        error_set(tree->error, TOON_EINPUT, "the pattern '%.*s' cannot be used: %s",
                  SPAN_QUOTED(source), (const char *)reason);
    }
    return tree_failed(tree) ? NULL : pattern;
}

bool pattern_matches(const struct pattern *pattern, struct span text, struct schema_work *work)
{
    const uint64_t most_moves = work->steps * MOVES_A_STEP;
    struct match_work moves = { .left = most_moves };
    pcre2_match_context *const context = pcre2_match_context_create(NULL);
    pcre2_match_data *const data = pcre2_match_data_create(1, NULL);
    int result = PCRE2_ERROR_NOMEMORY;
    if (context && data) {
        pcre2_set_match_limit(context, MATCH_LIMIT);
        pcre2_set_depth_limit(context, DEPTH_LIMIT);
        pcre2_set_heap_limit(context, HEAP_LIMIT_KIB);
        pcre2_set_callout(context, match_work_spend, &moves);
        result = pcre2_match(pattern->code, (PCRE2_SPTR)(text.length > 0 ? text.text : ""),
                             text.length, 0, 0, data, context);
    }
    pcre2_match_data_free(data);
    pcre2_match_context_free(context);
    if (result >= PCRE2_ERROR_NOMATCH)
        return schema_spend(work, 1 + (most_moves - moves.left + text.length) / MOVES_A_STEP) &&
               result >= 0;
    work->steps = 0;
    if (result == PCRE2_ERROR_NOMEMORY)
        return error_memory(work->error);
    return error_set(work->error, TOON_ELIMIT, "the pattern '%.*s' takes too much work to match",
                     SPAN_QUOTED(pattern->source));
}

const struct schema *schema_for_other(const struct schema *form, struct span name,
                                      struct schema_work *work)
{
    for (size_t i = 0; i < form->pattern_property_count; i++)
        if (pattern_matches(form->pattern_properties[i].pattern, name, work))
            return form->pattern_properties[i].schema;
    return form->others;
}
