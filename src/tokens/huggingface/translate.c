/* A tokenizer.json's patterns are Oniguruma's. Only what can be said with the same meaning to PCRE2
 * is taken, and only patterns whose backtracking stays small. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/digits.h"
#include "tokens/huggingface/fields.h"
#include "tokens/huggingface/pattern.h"
#include "tokens/tokenizer.h"
#include "tokens/unicode.h"

/* The choices are quantifiers and groups, and are counted in each alternative of the whole. */
enum { LONGEST_PATTERN = 4096, MOST_CHOICES = 8, MOST_LOOPS = 2 };

struct translation {
    struct span rest;
    struct buffer *out;
    struct toon_error *error;
    bool in_class;
    unsigned depth, caseless_depth; /* of groups; the second is 0 outside (?i: */
    unsigned choices, loops;
};

static bool put(struct translation *t, struct span text)
{
    return buffer_append(t->out, text.text, text.length) || error_memory(t->error);
}

static bool copy(struct translation *t, size_t length)
{
    const struct span text = { t->rest.text, length };
    t->rest = span_inside(t->rest, length, 0);
    return put(t, text);
}

static bool put_code(struct translation *t, const char *before, uint32_t code)
{
    char text[16];
    snprintf(text, sizeof text, "%s\\x{%" PRIX32 "}", before, code);
    return put(t, span_of(text));
}

static bool refuse(const struct translation *t)
{
    return unsupported(t->error, "the syntax at '%.*s' in a Split's pattern", SPAN_QUOTED(t->rest));
}

static char peek(const struct translation *t, size_t ahead)
{
    return *(ahead < t->rest.length ? t->rest.text + ahead : "");
}

static bool is_category(struct span name)
{
    static const char categories[] =
        "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po "
        "S Sm Sc Sk So Z Zs Zl Zp Cc Cf Co";
    return span_is_among(name, categories);
}

/* PCRE2 may not know the newest characters, and takes U+180E for white space. */
static bool put_category(struct translation *t, struct span category, bool white, bool negated,
                         size_t length)
{
    if ((negated && t->in_class) || (t->caseless_depth && !white) || !is_category(category))
        return refuse(t);
    t->rest = span_inside(t->rest, length, 0);
    put(t, span_of(t->in_class ? "" : negated ? "[^" : "["));
    put(t, span_of(white ? "\\t-\\r\\x{85}" : ""));
    for (size_t i = 0; i < COUNT_OF(added_after_14); i++)
        if (memcmp(added_after_14[i].category, category.text, category.length) == 0 &&
            put_code(t, "", added_after_14[i].first))
            put_code(t, "-", added_after_14[i].last);
    return put(t, span_of("\\p{")) && put(t, category) && put(t, span_of(t->in_class ? "}" : "}]"));
}

static bool put_hexadecimal(struct translation *t, struct span digits, size_t length, uint32_t most)
{
    enum { MOST_DIGITS = 7 };
    if (length > t->rest.length || digits.length > MOST_DIGITS)
        return refuse(t);
    const uint64_t code = digits_value(digits, 16);
    if (code > (t->caseless_depth ? 0x7F : most))
        return refuse(t);
    t->rest = span_inside(t->rest, length, 0);
    return put_code(t, "", (uint32_t)code);
}

static bool translate_escape(struct translation *t)
{
    const char letter = peek(t, 1), *const at = t->rest.text;
    const char *const close = peek(t, 2) == '{' ? span_find(t->rest, '}') : NULL;
    const struct span braced = close ? span_between(at + 3, close) : span_of("");
    switch (letter) {
    case 's':
    case 'S':
        return put_category(t, span_of("Z"), true, letter == 'S', 2);
    case 'd':
    case 'D':
        return put_category(t, span_of("Nd"), false, letter == 'D', 2);
    case 'p':
    case 'P':
        return put_category(t, braced, false, letter == 'P', braced.length + 4);
    case 'u':
        return put_hexadecimal(t, (struct span){ at + 2, 4 }, 6, 0xFFFF);
    case 'x':
        return close ? put_hexadecimal(t, braced, braced.length + 4, 0x10FFFF)
                     : put_hexadecimal(t, (struct span){ at + 2, 2 }, 4, 0x7F);
    case 'v':
        return put_hexadecimal(t, span_of("B"), 2, 0x7F);
    default:
        return byte_is_among(letter, "fnrt !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") ? copy(t, 2)
                                                                                : refuse(t);
    }
}

/* Where pattern.c counts the work that a match has done. */
static bool put_callout(struct translation *t)
{
    return put(t, span_of("(?C)"));
}

static bool add_choice(struct translation *t, bool loops)
{
    t->loops += loops;
    return (++t->choices <= MOST_CHOICES && t->loops <= MOST_LOOPS) ||
           unsupported(t->error, "a Split's pattern that could backtrack without end");
}

static bool open_group(struct translation *t)
{
    static const char *const openers[] = { "(?i:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?>" };
    t->depth++;
    put_callout(t);
    if (span_starts(t->rest, openers[0]) && t->caseless_depth == 0)
        t->caseless_depth = t->depth;
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        if (span_starts(t->rest, openers[i]))
            return add_choice(t, false) && copy(t, strlen(openers[i]));
    return byte_is_among(peek(t, 1), "?*") ? refuse(t) : add_choice(t, false) && copy(t, 1);
}

static bool close_group(struct translation *t)
{
    if (t->depth == 0)
        return refuse(t);
    if (t->depth-- == t->caseless_depth)
        t->caseless_depth = 0;
    return byte_is_among(peek(t, 1), "*+{")
               ? unsupported(t->error, "a repeated group in a Split's pattern")
               : copy(t, 1);
}

/* After an interval, + and ? mean other things to Oniguruma. */
static bool translate_interval(struct translation *t)
{
    size_t length = 1;
    while (is_digit(peek(t, length)) || (length > 1 && peek(t, length) == ','))
        length++;
    if (length == 1 || peek(t, length) != '}' || byte_is_among(peek(t, length + 1), "+?"))
        return refuse(t);
    return add_choice(t, length > strlen("{1,9")) && copy(t, length + 1) && put_callout(t);
}

static bool translate_next(struct translation *t)
{
    const char next = *t->rest.text;
    if (next == '\\')
        return translate_escape(t);
    if (next == '\0' || (t->caseless_depth && (uint8_t)next >= 0x80))
        return refuse(t);
    if (t->in_class) {
        t->in_class = next != ']';
        return next == '[' || span_starts(t->rest, "&&") ? refuse(t) : copy(t, 1);
    }
    switch (next) {
    case '[':
        t->in_class = true;
        return peek(t, 1 + (peek(t, 1) == '^')) == ']' ? refuse(t) : copy(t, 1);
    case '(':
        return open_group(t);
    case ')':
        return close_group(t);
    case '{':
        return translate_interval(t);
    case '*':
    case '+':
    case '?':
        return add_choice(t, next != '?') && copy(t, byte_is_among(peek(t, 1), "+?") ? 2 : 1) &&
               (next == '?' || put_callout(t));
    case '|':
        if (t->depth == 0)
            t->choices = t->loops = 0;
        return copy(t, 1);
    case '^':
        return refuse(t);
    default:
        return copy(t, 1);
    }
}

bool pattern_translate(struct span pattern, bool literal, struct buffer *out,
                       struct toon_error *error)
{
    struct translation t = { .rest = pattern, .out = out, .error = error };
    if (pattern.length > LONGEST_PATTERN)
        return unsupported(error, "a Split's pattern of more than %d bytes", LONGEST_PATTERN);
    for (const char *at = pattern.text; literal && at < span_end(pattern);)
        put_code(&t, "", take_code(&at));
    while (!literal && t.rest.length > 0 && !error_failed(error))
        translate_next(&t);
    return put(&t, (struct span){ "", 1 }) && !error_failed(error);
}
