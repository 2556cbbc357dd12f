#include "tokens/huggingface/pattern.h"

#include "tokens/huggingface/fields.h"

struct pattern *pattern_open(const char *translated, struct toon_error *error)
{
    pcre2_compile_context *const context = pcre2_compile_context_create(NULL);
    int fault = PCRE2_ERROR_HEAP_FAILED;
    size_t offset;
    pcre2_code *const code =
        context && pcre2_set_newline(context, PCRE2_NEWLINE_LF) == 0
            ? pcre2_compile((PCRE2_SPTR)translated, PCRE2_ZERO_TERMINATED,
                            PCRE2_UTF | PCRE2_MULTILINE, &fault, &offset, context)
            : NULL;
    pcre2_compile_context_free(context);
    uint32_t matches_nothing = 0;
    if (code && pcre2_pattern_info(code, PCRE2_INFO_MATCHEMPTY, &matches_nothing) == 0 &&
        !matches_nothing) {
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
        return (struct pattern *)code;
    }
    pcre2_code_free(code);
    if (matches_nothing) {
        unsupported(error, "a Split's pattern that matches empty text");
    } else if (fault == PCRE2_ERROR_HEAP_FAILED) {
        error_memory(error);
    } else {
        PCRE2_UCHAR reason[100];
        pcre2_get_error_message(fault, reason, sizeof reason);
        error_set(error, TOON_EOPTION, "a Split's pattern is invalid: %s", (const char *)reason);
    }
    return NULL;
}

void pattern_close(struct pattern *pattern)
{
    pcre2_code_free((pcre2_code *)pattern);
}

void matcher_allow(struct matcher *matcher, size_t length)
{
    enum { LEAST_WORK = 1 << 25, WORK_A_BYTE = 64 };
    matcher->work.left = LEAST_WORK + (uint64_t)length * WORK_A_BYTE;
}

bool pattern_find(const struct pattern *pattern, struct matcher *matcher, struct span text,
                  const char *from, struct span *match, struct toon_error *error)
{
    if (!matcher->context) {
        if ((!matcher->data && !(matcher->data = pcre2_match_data_create(1, NULL))) ||
            !(matcher->context = pcre2_match_context_create(NULL)))
            return error_memory(error);
        pcre2_set_match_limit(matcher->context, UINT32_MAX);
        pcre2_set_callout(matcher->context, match_work_spend, &matcher->work);
    }
    matcher->work.position = (size_t)(from - text.text);
    const int result =
        pcre2_match((const pcre2_code *)pattern, (PCRE2_SPTR)text.text, text.length,
                    matcher->work.position, PCRE2_NO_UTF_CHECK, matcher->data, matcher->context);
    const size_t *const ends = pcre2_get_ovector_pointer(matcher->data);
    *match = result < 0 ? span_inside(text, text.length, 0)
                        : span_between(text.text + ends[0], text.text + ends[1]);
    if (result >= 0 || result == PCRE2_ERROR_NOMATCH)
        return true;
    return result == PCRE2_ERROR_NOMEMORY
               ? error_memory(error)
               : error_set(error, TOON_ELIMIT,
                           "the tokenizer's Split pattern backtracks too much on this text");
}

void matcher_free(struct matcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
}
