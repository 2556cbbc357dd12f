/* What each line stands under. The narrowest shape comes first, and each gives a parent only to
 * the lines that have none. */
#include "fit/segment.h"

enum {
    DEEPEST = 32,
    TAB_WIDTH = 8,
    SHORTEST_HASH = 7,

    /* Of sections. Markdown's six lie between. */
    OUTERMOST_LEVEL = 1,
    BANNER_LEVEL = 8,
};

/* The headings that are open, outermost first. */
struct outline {
    struct {
        uint32_t unit;
        size_t level;
    } open[DEEPEST];
    size_t count;
};

static void adopt(struct run run, struct unit *unit, uint32_t parent)
{
    unit->parent = unit->parent == run.owner && parent > 0 ? parent : unit->parent;
}

/* Closes the headings of this level and deeper, and puts the unit under the one that is left. */
static void outline_place(struct outline *outline, struct run run, struct unit *unit, size_t level)
{
    while (outline->count > 0 && outline->open[outline->count - 1].level >= level)
        outline->count--;
    adopt(run, unit, outline->count > 0 ? outline->open[outline->count - 1].unit : 0);
}

static void outline_open(struct outline *outline, uint32_t unit, size_t level)
{
    if (outline->count == DEEPEST)
        return;
    outline->open[outline->count].unit = unit;
    outline->open[outline->count++].level = level;
}

static struct span first_word(struct span line)
{
    line = span_trim(line);
    const char *const space = span_find(line, ' ');
    return space ? span_between(line.text, space) : line;
}

static bool has_letter(struct span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (is_letter(text.text[i]) || (uint8_t)text.text[i] >= 0x80)
            return true;
    return false;
}

static size_t indentation(struct span line)
{
    size_t width = 0;
    for (size_t i = 0; i < line.length && (line.text[i] == ' ' || line.text[i] == '\t'); i++)
        width += line.text[i] == ' ' ? 1 : TAB_WIDTH;
    return width;
}

static bool is_line(const struct unit *unit)
{
    return unit->role != ROLE_BLANK && unit->role != ROLE_VALUE && !unit->continues;
}

static bool has_same_letters(struct span a, struct span b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.length && !is_letter(a.text[i]))
            i++;
        while (j < b.length && !is_letter(b.text[j]))
            j++;
        if (i == a.length || j == b.length || a.text[i] != b.text[j])
            return i == a.length && j == b.length;
    }
}

/* Two states of one meter, and not two rows of a table whose lines end in carriage returns. */
static bool is_progress(const struct unit *unit)
{
    if (unit->breaks == 0 || unit->ends_in_nul || unit->is_last || !unit[1].follows)
        return false;
    const struct span text = unit_text(unit), next = unit_text(unit + 1);
    return span_find(text, '%') && span_find(next, '%') && has_same_letters(text, next) &&
           !span_find(text, ',') && !span_find(text, ';') && !span_find(text, '\t');
}

/* Time stamps before bare numbers are data. */
static void start_over(struct run run)
{
    size_t stamped = 0, worded = 0;
    uint32_t line = run.owner;
    RUN_EACH (unit, run) {
        line = unit->continues ? line : run_index(run, unit);
        unit->parent = unit->continues ? line : run.owner;
        unit->is_first = unit == run.units;
        unit->is_last = unit == run.units + run.count - 1;
        if (unit->role == ROLE_BLANK || unit->role == ROLE_VALUE)
            continue;
        unit->role = is_progress(unit) ? ROLE_PROGRESS : ROLE_LINE;
        stamped += unit->stamp > 0;
        worded += unit->stamp > 0 && has_letter(unit_text(unit));
    }
    RUN_EACH (unit, run)
        if (worded * 2 < stamped && unit->role != ROLE_VALUE && unit->stamp > 0)
            unit->stamp = unit->margin = 0;
}

bool starts_with_hash(struct span line)
{
    for (int i = 0; i < 2 && line.length > 0 && !is_blank(*line.text); i++) {
        const struct span word = first_word(line);
        if (word.length >= SHORTEST_HASH && span_strip(word, "0123456789abcdef").length == 0)
            return true;
        line = span_inside(line, word.length + (word.length < line.length), 0);
    }
    return false;
}

/* A path or a label names what follows it. So does a line that starts as the last paragraph did,
 * or the next. */
static void find_records(struct run run)
{
    struct unit *earlier = NULL;
    RUN_EACH (unit, run) {
        const struct span text = unit_text(unit), word = first_word(text);
        if (!unit->starts_paragraph || unit->role != ROLE_LINE || unit->is_last ||
            unit[1].role != ROLE_LINE)
            continue;
        const bool is_flush = indentation(text) == 0;
        if (is_flush && (span_ends(text, ":") || (word.length == text.length && has_letter(word))))
            unit->role = ROLE_RECORD;
        if (!is_flush && indentation(unit_text(unit + 1)) >= indentation(text))
            continue;
        if (earlier && has_letter(word) && span_equal(word, first_word(unit_text(earlier))))
            unit->role = earlier->role = ROLE_RECORD;
        earlier = unit;
    }
}

/* As a function's brace does, and not the next of a list of objects. */
static bool opens_body(const struct unit *unit)
{
    return unit->follows && !unit->is_first && span_is(span_trim(unit_text(unit)), "{") &&
           has_letter(unit_text(unit - 1));
}

static void find_indented(struct run run)
{
    struct outline outline = { .count = 0 };
    RUN_EACH (unit, run) {
        const struct span text = unit_text(unit);
        if (!is_line(unit))
            continue;
        /* A bracket on a line of its own belongs to the line that opens its block. */
        const bool closes = span_strip(span_trim(text), "}]),;").length == 0;
        const size_t level = unit->role == ROLE_RECORD || unit_is_in_diff(unit)
                                 ? 0
                                 : 3 * indentation(text) + (closes ? 2 : opens_body(unit));
        outline_place(&outline, run, unit, level);
        if (!unit_is_in_diff(unit) && !closes)
            outline_open(&outline, run_index(run, unit), level);
    }
}

static void join_records(struct run run)
{
    uint32_t record = 0;
    RUN_EACH (unit, run) {
        record = unit->starts_paragraph || unit->role == ROLE_DIFF_FILE ? 0 : record;
        adopt(run, unit, is_line(unit) ? record : 0);
        record = unit->role == ROLE_RECORD ? run_index(run, unit) : record;
    }
}

/* 0 for a line that opens no section. */
static size_t section_level(const struct unit *unit)
{
    const struct span text = unit_text(unit);
    if (text.length < 3 || unit_is_in_diff(unit) || unit->role == ROLE_TABLE_ROW)
        return 0;
    const bool stands_apart =
        unit->starts_paragraph || (!unit->is_first && unit_is_in_diff(unit - 1));
    if (span_starts(text, "$ ") || (stands_apart && starts_with_hash(text)))
        return OUTERMOST_LEVEL;
    size_t marks = 0;
    while (marks < text.length && text.text[marks] == *text.text)
        marks++;
    const struct span title = span_inside(text, marks, 0);
    if (*text.text == '#' && marks < BANNER_LEVEL - OUTERMOST_LEVEL && span_starts(title, " "))
        return unit->starts_paragraph || marks > 1 ? OUTERMOST_LEVEL + marks : 0;
    const bool is_banner = (marks >= 3 && span_starts(title, " ")) || span_starts(text, "==> ");
    return is_banner && byte_is_among(*text.text, "=-_*#") && has_letter(title) ? BANNER_LEVEL : 0;
}

static void find_sections(struct run run)
{
    struct outline outline = { .count = 0 };
    bool in_fence = false;
    RUN_EACH (unit, run) {
        if (!is_line(unit))
            continue;
        in_fence ^= span_starts(unit_text(unit), "```");
        const size_t level = in_fence ? 0 : section_level(unit);
        unit->parent = level > 0 ? run.owner : unit->parent;
        outline_place(&outline, run, unit, level > 0 ? level : SIZE_MAX);
        if (level > 0)
            outline_open(&outline, run_index(run, unit), level);
        unit->role = level > OUTERMOST_LEVEL && level < BANNER_LEVEL ? ROLE_HEADING : unit->role;
    }
}

void find_headings(struct run run)
{
    start_over(run);
    find_diffs(run);
    find_tables(run);
    find_records(run);
    find_indented(run);
    join_records(run);
    find_sections(run);
}
