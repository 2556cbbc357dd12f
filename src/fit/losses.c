#include "fit/losses.h"

#include <inttypes.h>
#include <stdarg.h>

#define LEFT_OUT "left out"

enum { LONGEST_START = 64 }; /* of a notice, before those words */

static const char *const names[LOSSES][2] = {
    [LOST_LINES] = { "line", "lines" },
    [LOST_ITEMS] = { "item", "items" },
    [LOST_FIELDS] = { "field", "fields" },
    [LOST_BYTES] = { "byte", "bytes" },
    [LOST_STAMPS] = { "time stamp", "time stamps" },
    [LOST_COLOURS] = { "colour code", "colour codes" },
    [LOST_ILL_FORMED] = { "non-UTF-8 byte", "non-UTF-8 bytes" },
};

PRINTF_LIKE(1, 2) static struct notice format_notice(const char *format, ...)
{
    struct notice notice;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice.text, sizeof notice.text, format, arguments);
    va_end(arguments);
    return notice;
}

struct notice lose_range(struct losses *losses, enum loss loss, uint64_t first, uint64_t last)
{
    losses->counts[loss] += last - first + 1;
    return first == last ? format_notice("[%s %" PRIu64 " " LEFT_OUT "]", names[loss][0], first)
                         : format_notice("[%s %" PRIu64 "-%" PRIu64 " " LEFT_OUT "]",
                                         names[loss][1], first, last);
}

struct notice lose_count(struct losses *losses, enum loss loss, uint64_t count)
{
    losses->counts[loss] += count;
    return format_notice("[%" PRIu64 " %s " LEFT_OUT "]", count, names[loss][count > 1]);
}

struct notice lose_repeats(struct losses *losses, uint64_t first, uint64_t last)
{
    losses->counts[LOST_LINES] += last - first + 1;
    return format_notice("[lines %" PRIu64 "-%" PRIu64 " " LEFT_OUT ": the same, %" PRIu64
                         " times in all]",
                         first, last, last - first + 2);
}

bool has_losses(const struct losses *losses)
{
    uint64_t any = 0;
    for (size_t loss = 0; loss < LOSSES; loss++)
        any |= losses->counts[loss];
    return any > 0;
}

static bool append(struct buffer *text, const char *words)
{
    return buffer_append(text, words, strlen(words));
}

static bool end_summary(struct buffer *text, const char *saved)
{
    return append(text, " " LEFT_OUT) && (!saved || (append(text, "; ") && append(text, saved))) &&
           append(text, "\n");
}

bool append_summary(struct buffer *text, const struct losses *losses, const char *saved)
{
    const char *before = text->length > 0 && text->bytes[text->length - 1] != '\n' ? "\n# " : "# ";
    for (size_t loss = 0; loss < LOSSES; loss++) {
        const uint64_t count = losses->counts[loss];
        if (count == 0)
            continue;
        if (!append(text,
                    format_notice("%s%" PRIu64 " %s", before, count, names[loss][count > 1]).text))
            return false;
        before = ", ";
    }
    return end_summary(text, saved);
}

bool append_size(struct buffer *text, uint64_t bytes, bool is_binary, const char *saved)
{
    return append(text,
                  format_notice("# %s%" PRIu64 " bytes", is_binary ? "binary data: " : "", bytes)
                      .text) &&
           end_summary(text, saved);
}

bool may_pass_for_notice(struct span input)
{
    return span_search(input, span_of(LEFT_OUT)) != NULL;
}

/* The bracket or the `#` that would open a notice with the words at `words`, or NULL. */
static const char *find_opening(struct span input, const char *words)
{
    const char *at = words;
    while (at > input.text && words - at < LONGEST_START && !byte_is_among(at[-1], "[]\n"))
        at--;
    if (at > input.text && at[-1] == '[')
        return at - 1;
    while (at > input.text && at[-1] != '\n')
        at--;
    const struct span line = span_trim(span_between(at, words));
    return span_starts(line, "#") ? line.text : NULL;
}

bool append_escaped(struct buffer *text, struct span input)
{
    for (const char *words; (words = span_search(input, span_of(LEFT_OUT)));) {
        const char *const opening = find_opening(input, words), *const end =
                                                                    words + strlen(LEFT_OUT);
        const char *const middle = opening ? opening : end;
        if (!buffer_append(text, input.text, (size_t)(middle - input.text)) ||
            !append(text, opening ? "\\" : "") ||
            !buffer_append(text, middle, (size_t)(end - middle)))
            return false;
        input = span_between(end, span_end(input));
    }
    return buffer_append(text, input.text, input.length);
}
