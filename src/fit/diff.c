/* The files and hunks of a diff. */
#include "fit/segment.h"

/* NULL at the end. */
static const struct unit *next_line(struct run run, const struct unit *unit)
{
    do
        unit++;
    while (unit < run.units + run.count && unit->continues);
    return unit < run.units + run.count ? unit : NULL;
}

/* A removed line can look like the old name too, but not before the new name and a hunk. */
static bool names_two_files(struct run run, const struct unit *unit)
{
    const struct unit *const second = next_line(run, unit);
    if (!second || !span_starts(unit_text(second), "+++ "))
        return false;
    const struct unit *const third = next_line(run, second);
    return !third || !third->follows || span_starts(unit_text(third), "@@");
}

struct diff {
    uint32_t file, hunk; /* or 0 */
    bool in_header, in_file;
};

static void place_in_header(struct diff *diff, struct unit *unit, uint32_t index, bool is_old_name)
{
    const struct span text = unit_text(unit);
    unit->parent = diff->file;
    if (span_starts(text, "+++ ") && is_old_name) {
        unit->role = ROLE_DIFF_FILE;
        diff->file = index;
    } else if (span_starts(text, "index ") || span_starts(text, "--- ") ||
               span_starts(text, "+++ ")) {
        unit->role = ROLE_DIFF_DETAIL;
    } else {
        unit->role = ROLE_DIFF_CHANGE; /* of the mode or name, or in a diff without hunks */
    }
}

void find_diffs(struct run run)
{
    struct diff diff = { 0 };
    RUN_EACH (unit, run) {
        const struct span text = unit_text(unit);
        const uint32_t index = run_index(run, unit);
        if (unit->role != ROLE_LINE || unit->continues)
            continue;
        const bool leaves = unit->starts_paragraph || (diff.in_file && starts_with_hash(text));
        diff.in_header &= !leaves;
        if (span_starts(text, "diff -") || span_starts(text, "Index: ") ||
            (span_starts(text, "--- ") && !diff.in_header && names_two_files(run, unit))) {
            unit->role = ROLE_DIFF_FILE;
            diff = (struct diff){ index, 0, true, true };
        } else if (diff.file && span_starts(text, "@@")) {
            unit->role = ROLE_DIFF_HUNK;
            unit->parent = diff.file;
            diff = (struct diff){ diff.file, index, false, true };
        } else if (diff.in_header) {
            place_in_header(&diff, unit, index,
                            *unit_text(run.units + (diff.file - run.first)).text == '-');
        } else if (diff.hunk && byte_is_among(*text.text, " +-\\")) {
            unit->role =
                *text.text == '+' || *text.text == '-' ? ROLE_DIFF_CHANGE : ROLE_DIFF_CONTEXT;
            unit->parent = diff.hunk;
        } else {
            diff.in_file &= !leaves;
            unit->parent = diff.in_file && diff.hunk ? diff.hunk : unit->parent;
            diff.hunk = diff.in_file ? diff.hunk : 0;
        }
    }
}
