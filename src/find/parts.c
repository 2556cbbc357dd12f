#include "find/parts.h"

#include <stdlib.h>

#include "base/handler.h"
#include "find/extent.h"
#include "json/walk.h"

enum {
    SHORTEST_OPENED = 256, /* less that breaks off is more likely text with a bracket */
    LINE_END_KEPT = 4096,  /* for the last part of a long line */
    UNICODE_ESCAPE = sizeof "\\u0000" - 1,
};

static struct span rest_of(const struct part_finder *finder)
{
    return (struct span){ finder->pending.bytes + finder->at, finder->pending.length - finder->at };
}

static size_t count_among(struct span text, size_t from, const char *bytes)
{
    size_t at = from;
    while (at < text.length && text.text[at] && strchr(bytes, text.text[at]))
        at++;
    return at - from;
}

static uint32_t escaped_unit(const char *at, const char *end)
{
    char digits[5] = "";
    if (end - at >= UNICODE_ESCAPE && at[0] == '\\' && at[1] == 'u')
        memcpy(digits, at + 2, 4);
    return (uint32_t)strtoul(digits, NULL, 16);
}

static void mend_surrogates(struct part_finder *finder, size_t length)
{
    char *at = finder->pending.bytes + finder->at;
    for (const char *const end = at + length;
         at < end && (at = memchr(at, '\\', (size_t)(end - at))); at += 2) {
        const uint32_t unit = escaped_unit(at, end);
        if (is_high_surrogate(unit) && is_low_surrogate(escaped_unit(at + UNICODE_ESCAPE, end))) {
            at += UNICODE_ESCAPE;
        } else if (is_high_surrogate(unit) || is_low_surrogate(unit)) {
            memset(at + 2, 'f', 3);
            at[5] = 'd';
            finder->mended++;
        }
    }
}

static bool give(struct part_finder *finder, enum part_kind kind, size_t length, size_t json_start)
{
    const struct part part = {
        kind, { rest_of(finder).text, length }, json_start, finder->in_line
    };
    finder->at += length;
    return finder->take(finder->context, part);
}

static bool give_line(struct part_finder *finder, bool final)
{
    const struct span rest = rest_of(finder);
    const char *const newline = span_find(rest, '\n');
    size_t length = newline ? (size_t)(newline - rest.text) : rest.length;
    finder->in_line = !newline && !final;
    if (finder->in_line)
        length = utf8_boundary(rest.text, length - LINE_END_KEPT);
    const bool taken = give(finder, PART_LINE, length, 0);
    finder->at += newline != NULL;
    return taken;
}

/* Passes the end of the line, if nothing else is left on it. */
static bool pass_line_end(struct part_finder *finder)
{
    const struct span rest = rest_of(finder);
    const size_t blanks = count_among(rest, 0, " \t\r");
    if (blanks < rest.length && rest.text[blanks] != '\n')
        return false;
    finder->at += blanks + (blanks < rest.length);
    return true;
}

static bool is_json(struct span text)
{
    struct toon_error error = { .status = TOON_OK };
    return json_walk(toon_memory_source(&(struct toon_memory){ text.text, text.length, 0 }),
                     consumer_of_nothing(), (struct toon_listener){ 0 }, &error);
}

/* The bracket at `start` ends a line of its own. */
static bool open_value(struct part_finder *finder, size_t start)
{
    finder->opened[finder->depth++] = rest_of(finder).text[start];
    return give(finder, PART_LINE, start + 1, 0);
}

static bool find_at_line_start(struct part_finder *finder, bool final)
{
    const struct span rest = rest_of(finder);
    size_t start = span_starts(rest, "data:") ? strlen("data:") : 0;
    start += count_among(rest, start, " \t");
    if (finder->in_line || finder->at < finder->text_until || start == rest.length ||
        !json_is_container(rest.text[start]))
        return give_line(finder, final);
    const struct extent extent = json_extent(span_inside(rest, start, 0));
    const size_t end = start + extent.length;
    if (extent.end != EXTENT_CLOSED && extent.length >= SHORTEST_OPENED)
        return open_value(finder, start);
    const size_t after = end + count_among(rest, end, " \t\r");
    finder->text_until = finder->at + end;
    if (extent.end != EXTENT_CLOSED || (after < rest.length && rest.text[after] != '\n'))
        return give_line(finder, final);
    const struct span value = { rest.text + start, extent.length };
    mend_surrogates(finder, end);
    if (span_find(value, '\n') && !is_json(value))
        return give_line(finder, final);
    const bool taken = give(finder, PART_VALUE, end, start);
    pass_line_end(finder);
    return taken;
}

static bool break_off(struct part_finder *finder)
{
    finder->depth = 0;
    return finder->take(finder->context, (struct part){ .kind = PART_BREAK });
}

/* Where the value of the item or member at the start of `rest` begins, or its length. */
static size_t value_start(const struct part_finder *finder, struct span rest)
{
    if (finder->opened[finder->depth - 1] == '[')
        return 0;
    const struct extent key = json_extent(rest);
    const size_t colon = key.length + count_among(rest, key.length, " \t\r\n");
    if (*rest.text != '"' || key.end != EXTENT_CLOSED || colon == rest.length ||
        rest.text[colon] != ':')
        return rest.length;
    return colon + 1 + count_among(rest, colon + 1, " \t\r\n");
}

static bool find_in_opened(struct part_finder *finder)
{
    const struct span rest = rest_of(finder);
    const size_t skipped = count_among(rest, 0, " \t\r\n,");
    const char opener = finder->opened[finder->depth - 1];
    finder->at += skipped;
    if (skipped > 0)
        return true;
    if (*rest.text == opener + ('}' - '{')) {
        const bool taken = give(finder, PART_LINE, 1, 0);
        if (--finder->depth == 0)
            pass_line_end(finder);
        return taken;
    }
    const size_t start = value_start(finder, rest);
    const struct extent extent = start < rest.length ? json_extent(span_inside(rest, start, 0))
                                                     : (struct extent){ EXTENT_BROKEN, 0 };
    if (extent.end == EXTENT_CLOSED) {
        mend_surrogates(finder, start + extent.length);
        return give(finder, opener == '[' ? PART_ITEM : PART_MEMBER, start + extent.length, 0);
    }
    if (extent.length >= SHORTEST_OPENED && json_is_container(rest.text[start]) &&
        finder->depth < MOST_OPENED)
        return open_value(finder, start);
    finder->text_until = finder->at + start + extent.length + 1;
    return break_off(finder);
}

/* Until the end, a whole window lies ahead of each part. */
static bool find_parts(struct part_finder *finder, bool final)
{
    while (rest_of(finder).length > (final ? 0 : finder->window))
        if (!(finder->depth > 0 ? find_in_opened(finder) : find_at_line_start(finder, final)))
            return false;
    const struct span rest = rest_of(finder);
    memmove(finder->pending.bytes, rest.text, rest.length);
    buffer_set_length(&finder->pending, rest.length);
    finder->text_until -= finder->at < finder->text_until ? finder->at : finder->text_until;
    finder->at = 0;
    return true;
}

bool finder_add(struct part_finder *finder, struct span text)
{
    return buffer_append(&finder->pending, text.text, text.length) &&
           (finder->pending.length < finder->window / 2 * 3 || find_parts(finder, false));
}

bool finder_finish(struct part_finder *finder)
{
    return (finder->pending.length == 0 || find_parts(finder, true)) &&
           (finder->depth == 0 || break_off(finder));
}
