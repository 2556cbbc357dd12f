#include "base/place.h"

#include <string.h>

#include "base/scan.h"

static const char *line_start(const char *earliest, const char *at)
{
    while (at > earliest && at[-1] != '\n')
        at--;
    return at;
}

static struct position advance(struct position position, const char *from, const char *to)
{
    const size_t newlines = scan_count_newlines(from, (size_t)(to - from));
    position.offset += (uint64_t)(to - from);
    if (newlines > 0) {
        from = line_start(from, to);
        position.line += newlines;
        position.column = 1;
    }
    position.column += scan_count_characters(from, (size_t)(to - from));
    return position;
}

/* Goes on from the place last asked for, so that a warning on every line is not quadratic. */
static struct position locate(struct input *input, const char *at)
{
    if (input->located.offset < input->origin)
        input->located = input->first;
    const char *from = input->window + (input->located.offset - input->origin);
    if (from > at) {
        const char *const start = line_start(input->window, at);
        const size_t newlines = scan_count_newlines(start, (size_t)(from - start));
        const struct position at_start = { input_offset_of(input, start),
                                           input->located.line - newlines, 1 };
        input->located = start == input->window ? input->first : at_start;
        from = start;
    }
    return input->located = advance(input->located, from, at);
}

static void save(struct input *input, struct bookmark *mark)
{
    const char *const at = input->window + (mark->offset - input->origin);
    const struct position position = locate(input, at);
    mark->saved = true;
    mark->line = position.line;
    mark->column = position.column;

    const char *start =
        line_start(at - input->window > EXCERPT_BEFORE ? at - EXCERPT_BEFORE : input->window, at);
    while (start < at && utf8_is_continuation(*start))
        start++;
    if (input_offset_of(input, start) == 0 && at > start &&
        memcmp(start, UTF8_BOM, UTF8_BOM_BYTES) == 0) {
        start += UTF8_BOM_BYTES;
        mark->column--;
    }
    size_t length = (size_t)(at - start);
    while (length < sizeof mark->excerpt && start + length < input->end && start[length] != '\n')
        length++;
    length = utf8_boundary(start, length);
    if (start + length > at && start[length - 1] == '\r')
        length--;
    memcpy(mark->excerpt, start, length);
    mark->excerpt_length = (uint8_t)length;
    mark->caret = (uint8_t)(at - start);
}

static void describe_bookmark(struct input *input, struct bookmark *mark,
                              struct toon_error *finding)
{
    if (!input->counting)
        return;
    if (!mark->saved)
        save(input, mark);
    finding->line = mark->line;
    finding->column = mark->column;
    memcpy(finding->excerpt, mark->excerpt, mark->excerpt_length);
    finding->excerpt_length = mark->excerpt_length;
    finding->caret = mark->caret;
}

void place_describe(struct input *input, const char *at, struct toon_error *finding)
{
    struct bookmark mark = { .offset = input_offset_of(input, at) };
    describe_bookmark(input, &mark, finding);
}

void place_forget(struct input *input, size_t dropped)
{
    if (!input->counting)
        return;
    for (struct bookmark *mark = input->bookmarks; mark; mark = mark->earlier)
        if (!mark->saved && mark->offset < input->origin + dropped + EXCERPT_BEFORE)
            save(input, mark);
    input->first = locate(input, input->window + dropped);
}

static PRINTF_LIKE(3, 0) void fail(struct input *input, struct bookmark *mark, const char *format,
                                   va_list arguments)
{
    if (error_failed(input->error))
        return;
    error_format(input->error, TOON_EINPUT, format, arguments);
    describe_bookmark(input, mark, input->error);
}

bool place_fail(struct input *input, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(input, &(struct bookmark){ .offset = input_offset_of(input, at) }, format, arguments);
    va_end(arguments);
    return false;
}

bool place_fail_at_bookmark(struct input *input, struct bookmark *mark, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(input, mark, format, arguments);
    va_end(arguments);
    return false;
}

bool place_too_long(struct input *input, const char *at)
{
    if (!error_failed(input->error)) {
        error_set(input->error, TOON_ELIMIT,
                  "a string, key or number is longer than the limit of %zu MiB",
                  TOON_MAX_TOKEN >> 20);
        place_describe(input, at, input->error);
    }
    return false;
}

bool place_too_deep(struct input *input, const char *at)
{
    if (!error_failed(input->error)) {
        error_depth(input->error);
        place_describe(input, at, input->error);
    }
    return false;
}

void place_warn(struct input *input, const char *at, const struct toon_listener *listener,
                const char *reason)
{
    struct toon_error warning = { .status = TOON_OK };
    snprintf(warning.reason, sizeof warning.reason, "%s", reason);
    place_describe(input, at, &warning);
    listener_notify(listener, &warning);
}
