#include "toon/decode/lines.h"

#include <inttypes.h>

#include "base/place.h"

struct indentation {
    uint64_t spaces, tabs;
};

/* Whether the CR at `offset` belongs to the line's end. Warns, once, of one that does not. */
static bool return_ends_line(struct decoder *decoder, size_t offset)
{
    struct input *const input = &decoder->input;
    input_ensure(input, offset + 2);
    if (input->at[offset + 1] == '\n' || input->at + offset + 1 == input->end)
        return true;
    if (!decoder->warned_of_return)
        place_warn(input, input->at + offset, &decoder->options.listener,
                   "a carriage return without a line feed is content, not a line break; "
                   "to make it one: tr '\\r' '\\n'");
    decoder->warned_of_return = true;
    return false;
}

static void pass_spaces(struct input *input, uint64_t *count)
{
    do {
        const char *const content = scan_past_spaces(input->at);
        *count += (uint64_t)(content - input->at);
        input->at = content;
    } while (input->at == input->end && input_refill(input));
}

/* Passes the CR of a line's end, if that is what comes next. */
static bool at_line_end(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    if (*input->at == '\r' && return_ends_line(decoder, 0))
        input->at++;
    return *input->at == '\n' || input->at == input->end;
}

bool line_ends_slowly(struct decoder *decoder)
{
    uint64_t ignored = 0;
    pass_spaces(&decoder->input, &ignored);
    return at_line_end(decoder);
}

bool line_find(struct decoder *decoder, char a, char b, size_t *offset)
{
    struct input *const input = &decoder->input;
    bool quoted = false;
    for (size_t from = *offset;;) {
        const char *stop = input->at + from;
        if (*stop != '\\')
            stop = quoted ? scan_to_escape(stop) : scan_to_either(stop, a, b);
        *offset = (size_t)(stop - input->at);
        from = *offset + 1;
        if (stop == input->end) {
            from--;
            if (!input_refill(input))
                return !error_failed(input->error);
        } else if (*stop == '\n' || (!quoted && (*stop == a || *stop == b))) {
            return true;
        } else if (*stop == '"') {
            quoted = !quoted;
        } else if (*stop == '\r') {
            return_ends_line(decoder, *offset);
        } else if (*stop == '\\' && quoted) {
            if (stop + 1 == input->end)
                input_ensure(input, from + 1);
            from += (uint8_t)input->at[from] >= ' ';
        }
    }
}

static void pass_rest_of_line(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    for (;;) {
        input->at = scan_to_escape(input->at);
        if (input->at == input->end && input_refill(input))
            continue;
        if (at_line_end(decoder))
            return;
        input->at++;
    }
}

static void warn_of_trailing_spaces(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    const char *const end = input->at - (input->at > input->window && input->at[-1] == '\r');
    if (end > input->window && end[-1] == ' ')
        place_warn(input, end - 1, &decoder->options.listener, "trailing space");
}

/* False at the end of the input. */
static bool pass_line_feed(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    if (decoder->validating && !error_failed(input->error))
        warn_of_trailing_spaces(decoder);
    if (input->at == input->end && !input_refill(input))
        return false;
    input->at++;
    return true;
}

static struct indentation pass_indentation(struct input *input)
{
    struct indentation indentation = { 0 };
    for (pass_spaces(input, &indentation.spaces); *input->at == '\t';
         pass_spaces(input, &indentation.spaces)) {
        indentation.tabs++;
        input->at++;
    }
    return indentation;
}

/* An error that the file's own unit of indentation explains is reported only once. */
static bool refuse_indentation(struct decoder *decoder, uint64_t spaces)
{
    const uint64_t unit = decoder->first_indentation;
    decoder->misplaced_lines++;
    if (unit == 0 || unit == decoder->options.indent || unit > TOON_MAX_INDENT || spaces % unit)
        return false;
    error_hint(decoder->input.error,
               "if the file is indented by %" PRIu64 ", use --indent %" PRIu64, unit, unit);
    decoder->muted = decoder->explained_indentation;
    decoder->explained_indentation = true;
    return false;
}

bool line_refuse_level(struct decoder *decoder, int64_t level)
{
    const uint64_t indent = decoder->options.indent;
    place_fail(&decoder->input, decoder->input.at,
               "this line is indented too far: at most %" PRIu64 " spaces fit here",
               (uint64_t)level * indent);
    return refuse_indentation(decoder, (uint64_t)decoder->level * indent);
}

/* The quick way through line_next opens once the first indentation has been seen. */
static void tabulate_levels(struct decoder *decoder, uint64_t first_indentation)
{
    decoder->first_indentation = first_indentation;
    for (size_t spaces = 0; spaces < TABULATED_SPACES; spaces += decoder->options.indent)
        decoder->level_of_spaces[spaces] = (int8_t)(spaces / decoder->options.indent);
}

static bool check_indentation(struct decoder *decoder, struct indentation indentation)
{
    struct input *const input = &decoder->input;
    if (decoder->options.lenient)
        return true;
    if (indentation.tabs > 0) {
        decoder->misplaced_lines++;
        place_fail(input, input->at, "a tab in the indentation");
        return error_hint(input->error, "indent with spaces");
    }
    if (indentation.spaces % decoder->options.indent == 0)
        return true;
    place_fail(input, input->at, "an indentation of %" PRIu64 " is not a multiple of %d",
               indentation.spaces, decoder->options.indent);
    return refuse_indentation(decoder, indentation.spaces);
}

static void note_blank_line(struct decoder *decoder)
{
    if (decoder->follows_blank)
        return;
    decoder->follows_blank = true;
    decoder->blank.offset = input_offset(&decoder->input);
    decoder->blank.saved = false;
}

/* From the start of a line. A line with faulty indentation takes along those that follow it
 * indented as far, whose errors could not be told from its own. */
static bool find_content(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    uint64_t faulty_width = UINT64_MAX;
    decoder->follows_blank = false;
    do {
        const struct indentation indentation = pass_indentation(input);
        const uint64_t width = indentation.spaces + indentation.tabs * decoder->options.indent;
        if (at_line_end(decoder) && (indentation.tabs == 0 || decoder->options.lenient)) {
            note_blank_line(decoder);
        } else if (*input->at == '#' && indentation.tabs == 0 && !decoder->options.spec3) {
            decoder->comments++;
        } else if (width < faulty_width) {
            if (decoder->first_indentation == 0 && indentation.spaces > 0)
                tabulate_levels(decoder, indentation.spaces);
            decoder->level = (int64_t)(width / decoder->options.indent);
            if (check_indentation(decoder, indentation))
                return !error_failed(input->error);
            if (!decoder_forgive(decoder))
                return false;
            faulty_width = width;
        }
        pass_rest_of_line(decoder);
    } while (pass_line_feed(decoder));
    decoder->level = LEVEL_AT_END;
    return !error_failed(input->error);
}

bool line_first(struct decoder *decoder)
{
    memset(decoder->level_of_spaces, LEVEL_UNEVEN, sizeof decoder->level_of_spaces);
    decoder->level_of_spaces[0] = 0;
    return find_content(decoder);
}

bool line_next_slowly(struct decoder *decoder)
{
    if (pass_line_feed(decoder))
        return find_content(decoder);
    decoder->level = LEVEL_AT_END;
    return !error_failed(decoder->input.error);
}

bool line_recover(struct decoder *decoder, int64_t level)
{
    if (!decoder_forgive(decoder))
        return false;
    do {
        pass_rest_of_line(decoder);
        if (!line_next_slowly(decoder))
            return false;
    } while (decoder->level > level);
    return true;
}
