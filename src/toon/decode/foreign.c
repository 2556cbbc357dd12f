#include "toon/decode/foreign.h"

#include "base/fence.h"
#include "base/place.h"
#include "base/scan.h"
#include "toon/decode/header.h"
#include "toon/decode/read.h"

enum { LOOK_AHEAD = 256 };

bool foreign_check_encoding(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    if (!input_ensure(input, 4))
        return false;
    const char *const text = input->at;
    const size_t upper = text[0] != '\0';
    if (!decoder->options.refuse_foreign || input->end - text < 4 || text[upper] != '\0' ||
        text[upper + 2] != '\0' || text[1 - upper] == '\0')
        return true;
    place_fail(input, text, "the input looks like UTF-16, not UTF-8");
    return error_hint(input->error, "convert it with: iconv -f UTF-16%s -t UTF-8",
                      upper ? "LE" : "BE");
}

static bool refuse_fence(struct input *input)
{
    place_fail(input, input->at, "a Markdown code fence is not TOON");
    return error_hint(input->error, "remove the fence lines");
}

bool foreign_refuse_line(struct decoder *decoder, const char *reason)
{
    struct input *const input = &decoder->input;
    input_ensure(input, SHORTEST_FENCE);
    return starts_with_fence(span_between(input->at, input->end))
               ? refuse_fence(input)
               : place_fail(input, input->at, "%s", reason);
}

/* Alone, a fence is a valid string. */
static bool opens_fenced_text(const char *text)
{
    const char *const end = text + strcspn(text, ":\n");
    return starts_with_fence(span_between(text, end)) && *end == '\n' &&
           !strchr("#", end[strspn(end, " \r\n")]);
}

static bool is_empty_array(const struct input *input)
{
    const char *const next = scan_past_spaces(input->at + 2);
    return input->at[1] == ']' && (*next == '\r' || *next == '\n' || next == input->end);
}

bool decode_starts_like_header(const char *text)
{
    const char *const mark = text + 1 + strspn(text + 1, "0123456789");
    const char *const close = mark + strspn(mark, ":|\t");
    return mark > text + 1 && close[0] == ']' && (close[1] == ':' || close[1] == '{');
}

/* A header with a mistake further on gets its own error, which says more. The look at its start
 * spares reading a large JSON array, which may be all one line. */
static bool is_header(struct decoder *decoder)
{
    size_t key_length;
    return decode_starts_like_header(decoder->input.at) &&
           header_classify(decoder, &key_length) == LINE_HEADER;
}

bool foreign_check_first_line(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    if (!input_ensure(input, LOOK_AHEAD))
        return false;
    if (opens_fenced_text(input->at))
        return refuse_fence(input);
    if (!decoder->options.refuse_foreign || (*input->at != '{' && *input->at != '[') ||
        (*input->at == '[' && (is_empty_array(input) || is_header(decoder))))
        return true;
    place_fail(input, input->at, "this looks like JSON, not TOON");
    return error_hint(input->error, "toon-encode turns JSON into TOON; a TOON header reads [2]: or "
                                    "[2]{a,b}:, and --force reads this as TOON anyway");
}
