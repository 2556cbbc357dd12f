#include "fit/write.h"

struct line_writer {
    struct writer *writer;
    struct buffer *text;
    struct buffer shown;     /* of the input, since the last notice or line end */
    const struct unit *last; /* whose line is open, or NULL */
    uint64_t lines;          /* that are accounted for */
};

static void check(const struct line_writer *out, bool appended)
{
    if (!appended)
        error_memory(out->writer->document->error);
}

/* Words of our own. */
static void put(struct line_writer *out, const char *words)
{
    const struct span shown = { out->shown.bytes, out->shown.length };
    if (shown.length > 0)
        check(out, out->writer->is_verbatim ? buffer_append(out->text, shown.text, shown.length)
                                            : append_escaped(out->text, shown));
    out->shown.length = 0;
    check(out, buffer_append(out->text, words, strlen(words)));
}

static void put_lost_bytes(struct line_writer *out, const char *before, uint64_t count,
                           const char *after)
{
    put(out, before);
    put(out, lose_count(&out->writer->losses, LOST_BYTES, count).text);
    put(out, after);
}

/* Ends the open line, and states the gap up to line `next`. */
static void go_to_line(struct line_writer *out, uint64_t next)
{
    const struct unit *const last = out->last;
    if (last) {
        if (last->after > 0)
            put_lost_bytes(out, " ", last->after, "");
        put(out, "\n");
    }
    if (last && last->lines > 1) {
        put(out, lose_repeats(&out->writer->losses, last->number + 1, out->lines).text);
        put(out, "\n");
    }
    if (out->lines + 1 < next) {
        put(out, lose_range(&out->writer->losses, LOST_LINES, out->lines + 1, next - 1).text);
        put(out, "\n");
    }
    out->last = NULL;
}

/* A NUL, as between the names that find -print0 lists, is shown as a line end. */
static void write_piece(struct line_writer *out, const struct unit *unit)
{
    const struct unit *const last = out->last;
    const uint64_t skipped = unit->before - (last ? last->before + last->length + last->breaks : 0);
    const struct span text = out->writer->is_verbatim ? (struct span){ unit->text, unit->length }
                                                      : unit_shown_text(unit);
    if (last && last->breaks > 0)
        put(out, last->ends_in_nul ? "\n" : "\r");
    if (skipped > 0)
        put_lost_bytes(out, last && last->breaks == 0 ? " " : "", skipped, " ");
    out->writer->losses.counts[LOST_STAMPS] += text.length < unit->length;
    check(out, buffer_append(&out->shown, text.text, text.length));
    out->last = unit;
}

void write_lines(struct writer *writer, struct run run, struct buffer *text)
{
    struct line_writer out = { writer, text, .lines = 0 };
    RUN_EACH (unit, run) {
        if (unit->kept && (!out.last || out.last->number != unit->number))
            go_to_line(&out, unit->number);
        if (unit->kept && unit->role == ROLE_VALUE)
            write_block(writer, run_index(run, unit), text);
        else if (unit->kept)
            write_piece(&out, unit);
        out.lines = unit->kept ? unit->number + unit->lines - 1 : out.lines;
        if (unit == run.units + run.count - 1)
            go_to_line(&out, unit->number + unit->lines);
    }
    buffer_free(&out.shown);
}
