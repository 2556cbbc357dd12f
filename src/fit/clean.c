#include "fit/clean.h"

#include "base/error.h"
#include "base/scan.h"
#include "base/source.h"
#include "base/utf8.h"

#define REPLACEMENT "\xEF\xBF\xBD"
#define SPELLED_START "^[["
#define PORTION BUFFER_SIZE(64 << 10, 8 << 10)

enum {
    ESCAPE = 0x1B,
    BELL = 0x07,
    LONGEST_SEQUENCE = 2048,
    SHORTEST_BINARY = 32,
    JUDGED_BYTES = 8192
};

static size_t pass_range(struct span text, size_t at, char lowest, char highest)
{
    while (at < text.length && text.text[at] >= lowest && text.text[at] <= highest)
        at++;
    return at;
}

/* A title or a link. One that is not ended on its line is text. */
static size_t command_length(struct span text)
{
    for (size_t at = 2; at < text.length && text.text[at] != '\n'; at++) {
        if (text.text[at] == BELL)
            return at + 1;
        if (text.text[at] == ESCAPE)
            return span_starts(span_inside(text, at + 1, 0), "\\") ? at + 2 : 0;
    }
    return 0;
}

size_t control_sequence_length(struct span text)
{
    text.length = text.length < LONGEST_SEQUENCE ? text.length : LONGEST_SEQUENCE;
    if (text.length < 2 || *text.text != ESCAPE)
        return 0;
    if (text.text[1] == ']')
        return command_length(text);
    if (text.text[1] == '[') {
        const size_t end = pass_range(text, 2, '0', '?');
        return pass_range(text, end, '@', '~') > end ? end + 1 : 0;
    }
    if (span_starts(span_inside(text, 1, 0), "(B"))
        return 3;
    return byte_is_among(text.text[1], "78=>") ? 2 : 0;
}

/* Text in an old encoding has no control characters, and a hole in a log is one run of NULs. */
static bool looks_binary(struct span start)
{
    const size_t length = start.length < JUDGED_BYTES ? start.length : JUDGED_BYTES;
    size_t nul_runs = 0, controls = 0, others = 0;
    for (size_t at = 0; at < length; at++) {
        const uint8_t byte = (uint8_t)start.text[at];
        nul_runs += byte == 0 && (at == 0 || start.text[at - 1] != 0);
        others += byte != 0;
        controls += byte > 0 && byte < ' ' && byte != ESCAPE && (byte < BELL || byte > '\r');
    }
    const bool odd = nul_runs > 0 || scan_valid_utf8(start.text, length) + UTF8_MAX_BYTES < length;
    return length >= SHORTEST_BINARY &&
           (others == 0 ? start.length < PORTION
                        : nul_runs * 5 > length * 2 || (odd && controls * 32 > others));
}

/* Leaves in `raw` an end that may hold part of a sequence or of a character. */
static bool clean_portion(struct cleaner *cleaner, struct buffer *text)
{
    const struct span raw = { cleaner->raw.bytes, cleaner->raw.length };
    const size_t end = cleaner->ended ? raw.length : raw.length - LONGEST_SEQUENCE;
    size_t at = 0, valid = 0;
    bool appended = buffer_reserve(text, raw.length);
    while (appended && at < end) {
        if (valid <= at)
            valid = at + scan_valid_utf8(raw.text + at, raw.length - at);
        if (valid == at) {
            appended = buffer_append(text, REPLACEMENT, strlen(REPLACEMENT));
            cleaner->ill_formed++;
            at++;
            continue;
        }
        const size_t skipped = control_sequence_length(span_inside(raw, at, 0));
        const size_t limit = valid < end ? valid : end;
        const char *const escape =
            skipped ? raw.text + at : memchr(raw.text + at + 1, ESCAPE, limit - at - 1);
        size_t stop = escape ? (size_t)(escape - raw.text) : limit;
        while (stop < valid && utf8_is_continuation(raw.text[stop]))
            stop++;
        appended = buffer_append(text, raw.text + at, stop - at);
        cleaner->changed |= skipped > 0;
        at = stop + skipped;
    }
    cleaner->changed |= cleaner->ill_formed > 0;
    memmove(cleaner->raw.bytes, raw.text + at, raw.length - at);
    buffer_set_length(&cleaner->raw, raw.length - at);
    return appended;
}

void cleaner_drop_spelled_colour(struct cleaner *cleaner, struct buffer *text)
{
    struct span rest = { text->bytes, text->length };
    size_t length = 0;
    for (const char *at; (at = span_search(rest, span_of(SPELLED_START)));) {
        const char *const end =
            at + strlen(SPELLED_START) + strspn(at + strlen(SPELLED_START), "0123456789;");
        const size_t kept = (size_t)((*end == 'm' ? at : end) - rest.text);
        memmove(text->bytes + length, rest.text, kept);
        length += kept;
        cleaner->spelled_colours += *end == 'm';
        rest = span_between(end + (*end == 'm'), span_end(rest));
    }
    if (rest.text == text->bytes + length)
        return;
    memmove(text->bytes + length, rest.text, rest.length);
    buffer_set_length(text, length + rest.length);
}

bool cleaner_read(struct cleaner *cleaner, struct buffer *text, size_t length,
                  struct toon_error *error)
{
    struct buffer *const raw = &cleaner->raw;
    while (!cleaner->ended && text->length < length) {
        if (!buffer_reserve(raw, PORTION))
            return error_memory(error);
        const ptrdiff_t count =
            source_read_fully(&cleaner->source, raw->bytes + raw->length, PORTION);
        if (count < 0)
            return error_system(error, "read the input");
        buffer_set_length(raw, raw->length + (size_t)count);
        cleaner->binary |=
            cleaner->bytes_read == 0 && looks_binary((struct span){ raw->bytes, raw->length });
        cleaner->bytes_read += (size_t)count;
        cleaner->ended = (size_t)count < PORTION;
        if (cleaner->binary)
            raw->length = 0;
        else if (!clean_portion(cleaner, text))
            return error_memory(error);
    }
    return true;
}
