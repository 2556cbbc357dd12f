#include "reply/report.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/utf8.h"

struct reply_note *report_add(struct reply_report *report, enum note_kind kind, uint32_t after,
                              struct toon_error *error)
{
    if (report->counts[kind]++ >= MOST_NOTES)
        return NULL;
    struct reply_note *const notes =
        array_grow(report->notes, &report->capacity, report->note_count + 1, sizeof *notes);
    if (!notes) {
        error_memory(error);
        return NULL;
    }
    report->notes = notes;
    struct reply_note *const note = notes + report->note_count++;
    note->kind = kind;
    note->order = (uint64_t)after << 32 | report->note_count;
    note->lost[0] = '\0';
    return note;
}

void report_restart(struct reply_report *report)
{
    *report = (struct reply_report){ .notes = report->notes, .capacity = report->capacity };
}

static int compare_notes(const void *a, const void *b)
{
    const struct reply_note *const x = a, *const y = b;
    return (x->order > y->order) - (x->order < y->order);
}

void report_sort(struct reply_report *report)
{
    if (report->note_count > 0)
        qsort(report->notes, report->note_count, sizeof *report->notes, compare_notes);
}

void report_free(struct reply_report *report)
{
    free(report->notes);
    *report = (struct reply_report){ 0 };
}

struct toon_error note_as_finding(const struct reply_note *note)
{
    struct toon_error finding = { .status = TOON_OK };
    if (note->lost[0])
        error_set(&finding, TOON_OK, "dropped %s: %s", note->lost, note->message);
    else
        error_set(&finding, TOON_OK, "%s", note->message);
    finding.line = note->line;
    finding.column = note->column;
    return finding;
}

static void write_text(struct output *output, const char *text)
{
    output_bytes(output, text, strlen(text));
}

static void write_count(struct output *output, const char *before, uint64_t count)
{
    write_text(output, before);
    output_count(output, count);
}

/* A message may quote bytes that are not UTF-8, or have been cut inside a character. */
static void write_note(struct output *output, bool first, const char *kind,
                       const struct toon_error *finding)
{
    write_count(output, first ? "{\"line\":" : ",{\"line\":", finding->line);
    write_text(output, ",\"kind\":\"");
    write_text(output, kind);
    write_text(output, "\",\"message\":\"");
    for (const char *text = finding->reason; *text;) {
        const size_t valid = scan_valid_utf8(text, strlen(text));
        escape_write_inside(output, event_of(TOON_STRING, text, valid, SPELLING_RAW), DIALECT_JSON);
        write_text(output, text[valid] ? "\\ufffd" : "");
        text += valid + (text[valid] != '\0');
    }
    write_text(output, "\"}");
}

bool report_write_json(const struct reply_report *report, const struct toon_error *outcome,
                       struct toon_sink sink, struct toon_error *error)
{
    static const char *const formats[] = { "null", "\"toon\"", "\"json\"", "\"markdown\"",
                                           "\"table\"" };
    static const char *const kinds[] = { "repair", "repair", "repair", "short", "dropped" };
    const bool failed = error_failed(outcome);
    struct output output;
    if (output_open(&output, sink, error)) {
        write_text(&output, "{\"format\":");
        write_text(&output, formats[report->format]);
        write_count(&output, ",\"rows\":", failed ? 0 : report->rows);
        write_count(&output, ",\"dropped\":", report->dropped);
        write_count(&output, ",\"repairs\":",
                    report->counts[NOTE_RECODED] + report->counts[NOTE_MENDED] +
                        report->counts[NOTE_REREAD] + report->counts[NOTE_SHORT]);
        write_text(&output, ",\"complete\":");
        write_text(&output, !failed && report_is_complete(report) ? "true" : "false");
        write_text(&output, ",\"notes\":[");
        for (size_t i = 0; i < report->note_count; i++) {
            const struct toon_error finding = note_as_finding(report->notes + i);
            write_note(&output, i == 0, kinds[report->notes[i].kind], &finding);
        }
        if (failed)
            write_note(&output, report->note_count == 0, "error", outcome);
        write_text(&output, "]}\n");
    }
    return output_close(&output);
}
