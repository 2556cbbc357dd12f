#include "cli/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

#include "base/utf8.h"

struct palette {
    const char *bold, *error, *warning, *plain;
};

bool wants_colour(FILE *stream)
{
    const char *const no_colour = getenv("NO_COLOR");
    const char *const terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(fileno(stream));
}

/* Controls, and the marks that reorder or break a line. */
static bool is_unsafe(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFEFF;
}

size_t print_escaped(FILE *stream, const char *text, size_t length)
{
    size_t width = 0;
    for (size_t size; length > 0; text += size, length -= size) {
        uint32_t code = 0;
        size = utf8_decode(text, length, &code);
        int columns;
        if (size == 0) {
            size = 1;
            columns = fprintf(stream, "\\x%02x", (uint8_t)*text);
        } else if (code == '\t' || code == '\r' || code == '\n') {
            columns = fprintf(stream, "\\%c", code == '\t' ? 't' : code == '\r' ? 'r' : 'n');
        } else if (is_unsafe(code)) {
            columns = fprintf(stream, code < 0x80 ? "\\x%02" PRIx32 : "\\u%04" PRIx32, code);
        } else {
            fwrite(text, 1, size, stream);
            columns = utf8proc_charwidth((utf8proc_int32_t)code);
        }
        width += columns > 0 ? (size_t)columns : 0;
    }
    return width;
}

static void print_text(const char *text)
{
    print_escaped(stderr, text, strlen(text));
}

/* Each message leaves in one write, so that those of commands run side by side do not mix. */
static void begin_message(void)
{
    static char pending[4096];
    static bool buffered;
    if (!buffered)
        setvbuf(stderr, pending, _IOFBF, sizeof pending);
    buffered = true;
    fprintf(stderr, "%s: ", command_name);
}

static void print_excerpt(const struct toon_error *finding, const char *colour, const char *plain)
{
    const bool clipped = finding->column > (uint64_t)finding->caret + 1;
    const int margin = fprintf(stderr, "  %s", clipped ? "..." : "");
    const size_t width = print_escaped(stderr, finding->excerpt, finding->caret);
    print_escaped(stderr, finding->excerpt + finding->caret,
                  (size_t)(finding->excerpt_length - finding->caret));
    const bool full = finding->excerpt_length > sizeof finding->excerpt - UTF8_MAX_BYTES;
    fprintf(stderr, "%s\n%*s%s^%s\n", full ? "..." : "", margin + (int)width, "", colour, plain);
}

static void print_finding(const char *file, const char *label, const struct toon_error *finding)
{
    const struct palette palette =
        wants_colour(stderr) ? (struct palette){ "\033[1m", "\033[1;31m", "\033[1;33m", "\033[0m" }
                             : (struct palette){ "", "", "", "" };
    const char *const colour = finding->status == TOON_OK ? palette.warning : palette.error;
    begin_message();
    if (file) {
        fputs(palette.bold, stderr);
        print_text(file);
        if (finding->line > 0)
            fprintf(stderr, ":%" PRIu64 ":%" PRIu64, finding->line, finding->column);
        fprintf(stderr, ":%s ", palette.plain);
    }
    fprintf(stderr, "%s%s", colour, label);
    print_text(finding->reason);
    fprintf(stderr, "%s\n", palette.plain);
    if (finding->excerpt_length > 0)
        print_excerpt(finding, colour, palette.plain);
    if (finding->hint[0]) {
        fputs("  hint: ", stderr);
        print_text(finding->hint);
        fputc('\n', stderr);
    }
    fflush(stderr);
}

enum exit_status exit_status_of(enum toon_status status)
{
    switch (status) {
    case TOON_OK:
        return EXIT_DONE;
    case TOON_EINPUT:
    case TOON_ELIMIT:
        return EXIT_REJECTED;
    case TOON_EOPTION:
        return EXIT_USAGE;
    default:
        return EXIT_SYSTEM;
    }
}

enum exit_status report(const char *file, const struct toon_error *finding)
{
    if (finding->status != TOON_EIO || finding->system_error != EPIPE)
        print_finding(file, finding->status == TOON_OK ? "warning: " : "", finding);
    return exit_status_of(finding->status);
}

void report_repair(const char *file, const struct toon_error *finding)
{
    print_finding(file, "note: ", finding);
}

void report_note(const char *format, ...)
{
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    begin_message();
    print_text(note);
    fputc('\n', stderr);
    fflush(stderr);
}

static void report_finding(void *context, const struct toon_error *finding)
{
    report(*(const char **)context, finding);
}

struct toon_listener report_listener(const char **file)
{
    return (struct toon_listener){ report_finding, (void *)file };
}

static void note_reason(void *context, const struct toon_error *finding)
{
    (void)context;
    report_note("%s", finding->reason);
}

struct toon_listener report_note_listener(void)
{
    return (struct toon_listener){ note_reason, NULL };
}
