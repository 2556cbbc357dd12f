#include "reply/lines.h"

#include <stdlib.h>

#include "base/scan.h"
#include "base/source.h"
#include "base/utf16.h"
#include "base/utf8.h"
#include "reply/heading.h"

bool text_ends_sentence(struct span text)
{
    text = span_trim(text);
    return span_ends(text, "。") ||
           (text.length > 0 && byte_is_among(text.text[text.length - 1], ".!?:"));
}

struct span text_strip(struct span text, const char *bytes)
{
    while (text.length > 0 && byte_is_among(text.text[0], bytes))
        text = span_inside(text, 1, 0);
    while (text.length > 0 && byte_is_among(text.text[text.length - 1], bytes))
        text.length--;
    return text;
}

static bool read_whole(struct reply *reply, struct toon_source source)
{
    struct buffer *const bytes = &reply->bytes;
    struct utf16_source utf16;
    if (!utf16_open(&utf16, &source, reply->error))
        return false;
    return source_read_all(source, REPLY_MAX_BYTES, bytes, reply->error) &&
           (bytes->length <= REPLY_MAX_BYTES ||
            error_set(reply->error, TOON_ELIMIT, "the reply is longer than the limit of %d MiB",
                      REPLY_MAX_BYTES >> 20));
}

/* After a true space, a no-break space is the start of a cell. */
static void take_indentation(struct reply_line *line)
{
    const bool pasted = span_starts(line->text, NO_BREAK_SPACE);
    for (;; line->column++) {
        const bool tab = span_starts(line->text, "\t");
        const bool no_break = pasted && span_starts(line->text, NO_BREAK_SPACE);
        if (!tab && !no_break && !span_starts(line->text, " "))
            return;
        line->indent += tab ? 4 : 1;
        line->text = span_inside(line->text, no_break ? 2 : 1, 0);
    }
}

/* Leaves what follows the thinking, if that ends on this line. Returns whether it goes on. */
static bool skip_thinking(struct reply_line *line, bool thinking)
{
    struct span *const text = &line->text;
    const bool opens = span_starts(*text, "<think>") || span_starts(*text, "<thinking>");
    if (!thinking && (!opens || line->indent > 0 || span_find(*text, '|')))
        return false; /* a row may be about the tag */
    for (struct span rest = *text; rest.length > 0; rest = span_inside(rest, 1, 0)) {
        if (span_starts(rest, "</think>") || span_starts(rest, "</thinking>")) {
            *text = span_trim(span_between(span_find(rest, '>') + 1, span_end(rest)));
            return false;
        }
    }
    text->length = 0;
    return true;
}

static bool is_fence(struct span text)
{
    const struct span language = span_trim(text_strip(text, "`~"));
    return (span_starts(text, "```") || span_starts(text, "~~~")) &&
           (language.length == 0 || is_identifier(language.text, language.length));
}

/* A first row that shares its header's line becomes a line of its own. Returns how many. Right
 * under a row, what looks like a header is only the text of a cell. */
static size_t add_line(struct reply_line *lines, size_t count, struct reply_line line)
{
    struct reply_line *const to = lines + count;
    const bool under_row = count > 0 && !line.after_blank && span_find(to[-1].text, '|');
    const char *const row = line.indent > 0 || under_row ? NULL : heading_find_first_row(line.text);
    to[0] = to[1] = line;
    if (!row)
        return 1;
    to[0].text = span_between(line.text.text, row - 1);
    to[0].unended = to[1].after_blank = false;
    to[1].text = span_between(row, span_end(line.text));
    to[1].column += (uint32_t)scan_count_characters(line.text.text, (size_t)(row - line.text.text));
    return 2;
}

static bool split_lines(struct reply *reply)
{
    struct span rest = { reply->bytes.bytes, reply->bytes.length };
    if (span_starts(rest, UTF8_BOM))
        rest = span_inside(rest, UTF8_BOM_BYTES, 0);
    const char newline = span_find(span_trim(rest), '\n') || !span_find(rest, '\r') ? '\n' : '\r';
    size_t count = 0, capacity = 0;
    bool thinking = false, in_fence = false, after_blank = false;
    for (uint32_t number = 1;; number++) {
        struct reply_line *const lines =
            array_grow(reply->lines, &capacity, count + 2, sizeof *lines);
        if (!lines)
            return error_memory(reply->error);
        reply->lines = lines;
        reply->end = lines + count;
        if (rest.length == 0)
            return true;
        const char *const stop = span_find(rest, newline);
        struct reply_line line = { .text = stop ? span_between(rest.text, stop) : rest,
                                   .number = number,
                                   .column = 1,
                                   .after_blank = after_blank,
                                   .unended = !stop };
        rest = span_inside(rest, line.text.length + (stop != NULL), 0);
        if (!reply->first_carriage_return && (newline == '\r' || span_ends(line.text, "\r")))
            reply->first_carriage_return = number;
        take_indentation(&line);
        const size_t length = line.text.length;
        thinking = skip_thinking(&line, thinking);
        if (!reply->first_thought && line.text.length < length)
            reply->first_thought = number;
        after_blank = span_trim(line.text).length == 0;
        if (after_blank)
            continue;
        line.text = text_strip(line.text, " \r\n");
        /* Further in than the reply's first line, ``` may be a row of one cell. */
        line.is_fence =
            is_fence(line.text) && (in_fence || count == 0 || line.indent <= lines->indent);
        line.in_fence = in_fence;
        in_fence ^= line.is_fence;
        count += add_line(lines, count, line);
    }
}

bool reply_open(struct reply *reply, struct toon_source source, struct reply_listener listener,
                struct toon_error *error)
{
    *reply = (struct reply){ .listener = listener, .error = error };
    if (!read_whole(reply, source) || !split_lines(reply))
        return false;
    uint32_t comments = 0;
    for (struct reply_line *line = reply->end; line > reply->lines;) {
        line--;
        line->comments = comments = line->text.text[0] == '#' ? comments + 1 : 0;
    }
    return true;
}

void reply_close(struct reply *reply)
{
    buffer_free(&reply->bytes);
    free(reply->lines);
}

static PRINTF_LIKE(4, 0) void describe(struct toon_error *finding, enum toon_status status,
                                       const struct reply_line *line, const char *format,
                                       va_list arguments)
{
    error_format(finding, status, format, arguments);
    finding->line = line->number;
    finding->column = line->column;
}

static PRINTF_LIKE(4, 5) void tell(const struct reply *reply, enum reply_finding kind,
                                   const struct reply_line *line, const char *format, ...)
{
    struct toon_error finding = { .status = TOON_OK };
    va_list arguments;
    va_start(arguments, format);
    describe(&finding, TOON_OK, line, format, arguments);
    va_end(arguments);
    if (!error_failed(reply->error))
        reply->listener.notice(reply->listener.context, kind, &finding);
}

void reply_note(const struct reply *reply, const struct reply_line *line, const char *format, ...)
{
    struct toon_error note = { .status = TOON_OK };
    va_list arguments;
    va_start(arguments, format);
    error_format(&note, TOON_OK, format, arguments);
    va_end(arguments);
    tell(reply, REPLY_MENDED, line, "%s", note.reason);
}

void reply_drop(const struct reply *reply, const struct reply_line *line, const char *reason)
{
    tell(reply, REPLY_DROPPED, line, "%s", reason);
}

static void note_outside(const struct reply *reply, const struct reply_line *line,
                         const struct reply_line *end, const char *where)
{
    while (line < end && span_starts(line->text, "# "))
        line++;
    if (line < end)
        reply_note(reply, line, "%s %s the table",
                   line->is_fence && line + 1 == end ? "a code fence" : "other text", where);
}

void reply_note_before(const struct reply *reply, const struct reply_line *first)
{
    struct reply_line place = { .number = reply->first_carriage_return, .column = 1 };
    if (place.number > 0)
        tell(reply, REPLY_RECODED, &place, "lines end with a carriage return");
    place.number = reply->first_thought;
    if (place.number > 0)
        reply_note(reply, &place, "thinking outside the table");
    note_outside(reply, reply->lines, first, "before");
}

void reply_note_after(const struct reply *reply, const struct reply_line *end)
{
    note_outside(reply, end, reply->end, "after");
}

bool reply_refuse(const struct reply *reply, const struct reply_line *line, const char *format, ...)
{
    struct toon_error *const error = reply->error;
    if (error_failed(error))
        return false;
    va_list arguments;
    va_start(arguments, format);
    describe(error, TOON_EINPUT, line, format, arguments);
    va_end(arguments);
    const size_t length = line->text.length <= sizeof error->excerpt
                              ? line->text.length
                              : utf8_boundary(line->text.text, sizeof error->excerpt);
    memcpy(error->excerpt, line->text.text, length);
    error->excerpt_length = (uint8_t)length;
    return false;
}

bool line_opens_json(const struct reply_line *line)
{
    const struct span rest = span_trim(span_inside(line->text, 1, 0));
    return byte_is_among(line->text.text[0], "[{") &&
           (rest.length == 0 || byte_is_among(rest.text[0], "{\""));
}

bool reply_refuse_tableless(const struct reply *reply)
{
    if (reply->lines == reply->end)
        return error_set(reply->error, TOON_EINPUT, "the reply holds no table");
    for (const struct reply_line *line = reply->lines; line < reply->end; line++) {
        if (line_opens_json(line)) {
            reply_refuse(reply, line, "the reply is JSON, not a table");
            return error_hint(reply->error, "read it with jq");
        }
    }
    return reply_refuse(reply, reply->lines, "the reply holds no table");
}
