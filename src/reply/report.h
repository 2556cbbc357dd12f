/* What the reader did to a reply, as data. */
#ifndef REPLY_REPORT_H
#define REPLY_REPORT_H

#include "base/error.h"

enum reply_format { FORMAT_NONE, FORMAT_TOON, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_TABLE };

enum note_kind {
    NOTE_RECODED, /* only the line ends differed */
    NOTE_MENDED,
    NOTE_REREAD, /* quotes or backslashes were taken as text */
    NOTE_SHORT,  /* something seems to be missing from the reply */
    NOTE_DROPPED,
    NOTE_KINDS,
};

/* Of each kind. The rest are only counted, so that junk costs no more than reading it. */
enum { MOST_NOTES = 1000 };

struct reply_note {
    uint32_t line, column;
    uint64_t order;
    enum note_kind kind;
    char lost[28]; /* what was dropped, such as "a row"; else empty */
    char message[200];
};

struct reply_report {
    enum reply_format format;
    size_t rows, dropped;      /* a table that is set aside drops all its rows */
    size_t counts[NOTE_KINDS]; /* listed or not */
    struct reply_note *notes;  /* in the order of the reply, once it is read */
    size_t note_count, capacity;
};

/* Counts a note, and lists it if there is room. Returns it for its message, or NULL. It is listed
 * after those of the line `after`. */
struct reply_note *report_add(struct reply_report *report, enum note_kind kind, uint32_t after,
                              struct toon_error *error);

void report_restart(struct reply_report *report);
void report_sort(struct reply_report *report);
void report_free(struct reply_report *report);

/* The note as it is shown: `dropped a row: ...`. */
struct toon_error note_as_finding(const struct reply_note *note);

static inline bool report_is_complete(const struct reply_report *report)
{
    return report->counts[NOTE_SHORT] + report->counts[NOTE_DROPPED] == 0;
}

/* One JSON object. `outcome` is the reading's error, which may not have failed. */
bool report_write_json(const struct reply_report *report, const struct toon_error *outcome,
                       struct toon_sink sink, struct toon_error *error);

#endif
