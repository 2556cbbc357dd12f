/* Text to lines, and a long line to pieces. */
#include "base/utf8.h"
#include "fit/segment.h"

enum {
    SHORTEST_PIECE = 48,
    LONGEST_PIECE = 160,
    LONGEST_WHOLE = 1200,
    FEWEST_REPEATS = 3,
    FEWEST_REPEATED_BYTES = 100, /* less is cheaper than its notice */
};

/* In the pattern, 9 is any digit and A any letter. */
static bool take_pattern(struct span *text, const char *pattern)
{
    size_t at = 0;
    for (; pattern[at]; at++)
        if (at == text->length || !(pattern[at] == '9'   ? is_digit(text->text[at])
                                    : pattern[at] == 'A' ? is_letter(text->text[at])
                                                         : pattern[at] == text->text[at]))
            return false;
    *text = span_inside(*text, at, 0);
    return true;
}

/* With the space after it. A date alone is none. */
static uint8_t stamp_length(struct span line)
{
    static const char *const dates[] = { "9999-99-99T", "9999-99-99 ", "9999/99/99 ", "AAA 99 ",
                                         "AAA  9 " };
    struct span rest = line;
    const bool bracketed = take_pattern(&rest, "[");
    for (size_t i = 0; i < COUNT_OF(dates) && !take_pattern(&rest, dates[i]);)
        i++;
    if (!take_pattern(&rest, "99:99:99"))
        return 0;
    if (take_pattern(&rest, ".9") || take_pattern(&rest, ",9"))
        for (int digits = 1; digits < 9 && take_pattern(&rest, "9");)
            digits++;
    if (!take_pattern(&rest, "Z") && (take_pattern(&rest, "+99") || take_pattern(&rest, "-99")) &&
        !take_pattern(&rest, ":99"))
        take_pattern(&rest, "99");
    const bool ended =
        (!bracketed || take_pattern(&rest, "]")) && (take_pattern(&rest, " ") || rest.length == 0);
    return ended ? (uint8_t)(line.length - rest.length) : 0;
}

/* A number between marks, with the space after it, tags the process or step that printed a line. */
static uint8_t margin_length(struct span line)
{
    struct span rest = line;
    const bool marked = take_pattern(&rest, "==9");
    if (!marked && !take_pattern(&rest, "#9"))
        return 0;
    for (int digits = 1; digits < 9 && take_pattern(&rest, "9");)
        digits++;
    const bool ended = (!marked || take_pattern(&rest, "==")) &&
                       (take_pattern(&rest, " ") || (marked && rest.length == 0));
    return ended ? (uint8_t)(line.length - rest.length) : 0;
}

/* Whether the tag that ends before `at` is an empty or a closing one. */
static bool ends_element(const char *at)
{
    const char *start = at - 2;
    while (start > at - SHORTEST_PIECE && *start != '<')
        start--;
    return at[-2] == '/' || (*start == '<' && start[1] == '/');
}

/* How well a piece would end before `at`: best between records, then sentences, then words. */
static int break_quality(const char *at)
{
    if (at[-1] == '>' && *at == '<')
        return at[1] != '/' && ends_element(at) ? 5 : 1;
    if (at[-1] != ',' && at[-1] != ' ' && at[-1] != ';')
        return 0;
    const char *const last = at - 2 - (at[-1] == ' ' && at[-2] == ',');
    if (*at == ' ')
        return 0;
    return *last == '}' ? 5 : *last == '.' || *last == ']' ? 4 : last[1] == ',' ? 2 : 1;
}

static size_t piece_length(const char *text)
{
    size_t best = utf8_boundary(text, LONGEST_PIECE);
    int best_quality = 1;
    for (size_t at = SHORTEST_PIECE; at < LONGEST_PIECE && best_quality < 5; at++) {
        const int quality = is_letter(text[at - 1]) ? 0 : break_quality(text + at);
        best = quality >= best_quality ? at : best;
        best_quality = quality >= best_quality ? quality : best_quality;
    }
    return best;
}

static bool is_break(char byte)
{
    return byte == '\r' || byte == '\0';
}

static struct unit take_piece(struct line_splitter *splitter, struct span *line, size_t longest)
{
    const size_t most = splitter->in_piece ? LONGEST_PIECE : longest;
    struct span piece = { line->text, line->length <= most ? line->length : most + 1 };
    for (int i = 0; i < 2; i++) {
        const char *const found = span_find(piece, "\r"[i]);
        piece = found ? span_between(piece.text, found) : piece;
    }
    struct unit unit = { .text = piece.text,
                         .before = splitter->before,
                         .number = splitter->lines + 1,
                         .lines = 1,
                         .follows = true,
                         .continues = splitter->in_piece };
    splitter->in_piece = piece.length > most;
    piece.length = splitter->in_piece ? piece_length(piece.text) : piece.length;
    unit.length = (uint32_t)piece.length;
    while (piece.length + unit.breaks < line->length && unit.breaks < UINT8_MAX &&
           is_break(piece.text[piece.length + unit.breaks]))
        unit.breaks++;
    unit.ends_in_nul = unit.breaks > 0 && piece.text[piece.length] == '\0';
    *line = span_inside(*line, piece.length + unit.breaks, 0);
    splitter->before += piece.length + unit.breaks;
    if (!unit.continues) {
        unit.stamp = stamp_length(piece);
        unit.margin = margin_length(unit_text(&unit));
        const bool blank = !splitter->in_piece && span_trim(unit_text(&unit)).length == 0;
        unit.role = blank ? ROLE_BLANK : ROLE_LINE;
        unit.starts_paragraph = !blank && !splitter->in_paragraph;
        splitter->in_paragraph = !blank;
    }
    return unit;
}

/* Takes the copies of the last unit that start the text, if they are worth folding. `line` is that
 * unit's, with its end. */
static void fold_repeats(struct document *document, struct line_splitter *splitter,
                         struct span line, struct span *text)
{
    struct unit *const unit = document->units + document->count - 1;
    size_t copies = 0;
    while ((copies + 1) * line.length <= text->length &&
           memcmp(line.text, text->text + copies * line.length, line.length) == 0)
        copies++;
    if (copies + 1 < FEWEST_REPEATS || copies * line.length < FEWEST_REPEATED_BYTES)
        return;
    unit->lines += copies;
    splitter->lines += copies;
    *text = span_inside(*text, copies * line.length, 0);
    struct unit *const earlier = unit - 1; /* from the window before */
    if (earlier->role != ROLE_VALUE && earlier->lines > 1 &&
        earlier->number + earlier->lines == unit->number && earlier->length == unit->length &&
        memcmp(earlier->text, unit->text, unit->length) == 0 && unit->number > 1) {
        earlier->lines += unit->lines;
        document->count--;
    }
}

static void end_line(struct document *document, struct line_splitter *splitter)
{
    for (struct unit *unit = document->units + document->count - 1;; unit--) {
        unit->after = splitter->before - unit->before - unit->length - unit->breaks;
        if (unit->before == 0 || unit[-1].role == ROLE_VALUE || unit[-1].number != unit->number)
            break;
    }
    splitter->lines++;
    splitter->before = 0;
    splitter->in_piece = false;
}

bool split_lines(struct document *document, struct line_splitter *splitter, struct span *text,
                 bool complete, size_t most_units)
{
    const uint64_t share = document->options->max_tokens / 2;
    const size_t longest = share < LONGEST_PIECE   ? LONGEST_PIECE
                           : share > LONGEST_WHOLE ? LONGEST_WHOLE
                                                   : (size_t)share;
    while (text->length > 0 && document->count < most_units) {
        const char *const start = text->text, *const newline = span_find(*text, '\n');
        const char *const end = span_end(*text);
        const bool ends = newline || complete, starts = splitter->before == 0;
        struct span line = span_between(start, newline ? newline : end);
        while (ends && line.length > 0 && is_break(line.text[line.length - 1]))
            line.length--;
        while (starts && line.length > 0 && is_break(*line.text))
            line = span_inside(line, 1, 0);
        const size_t first = document->count;
        do {
            *text = span_between(line.text, end);
            if (document->count >= most_units || (!ends && line.length <= 2 * LONGEST_WHOLE))
                return true;
            if (!document_add(document, take_piece(splitter, &line, longest)))
                return false;
        } while (line.length > 0);
        end_line(document, splitter);
        *text = span_between(newline ? newline + 1 : end, end);
        if (newline && starts && document->count == first + 1)
            fold_repeats(document, splitter, span_between(start, newline + 1), text);
    }
    return true;
}
