#include "find/reasoning.h"

#include <strings.h>

#include "find/heading.h"
#include "find/prose.h"

enum { LONGEST_TAG = 64, LONGEST_HEADER = 512 };

struct tag {
    const char *start, *end;
    const char *stem; /* which pairs it with its other half; NULL if it is no tag of reasoning */
    bool closes;
};

/* Marks that do not follow the pattern of a tag. A newline must follow, but is no part of one. */
static struct tag fixed_tag(struct span text, const struct tag *open)
{
    static const struct {
        const char *opener, *closer;
        bool common; /* its closer means nothing alone */
    } marks[] = {
        { "<|channel|>analysis", "<|channel|>final<|message|>", false },
        { "<|channel>thought", "<channel|>", false },
        { "Thinking...\n", "...done thinking.", false },
        { "[BEGIN REASONING]", "[BEGIN FINAL RESPONSE]", false },
        { "<details type=\"reasoning\"", "</details>", true },
        { "<details><summary>Thinking", "</details>", true },
        { "<summary>Thinking", "</details>", true },
        { "```thinking\n", "```\n", true },
        { "```reasoning\n", "```\n", true },
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *const opener = marks[i].opener, *const closer = marks[i].closer;
        const bool closes = text.text[1] == closer[1] && span_starts(text, closer) &&
                            (!marks[i].common || open->stem == opener);
        if (closes || (text.text[1] == opener[1] && span_starts(text, opener)))
            return (struct tag){ text.text, text.text + strcspn(closes ? closer : opener, "\n"),
                                 opener, closes };
    }
    return (struct tag){ 0 };
}

static const char *stem_in(struct span name)
{
    static const char *const stems[] = { "think",   "thought", "reason",
                                         "reflect", "scratch", "monologue" };
    static const char analysis[] = "analysis"; /* in a longer name, it may be the answer */
    if (span_is(span_strip(name, "/"), analysis))
        return analysis;
    for (; name.length >= strlen("think"); name = span_inside(name, 1, 0))
        for (size_t i = 0; i < COUNT_OF(stems); i++)
            if ((name.text[0] | ('a' ^ 'A')) == stems[i][0] &&
                strncasecmp(name.text, stems[i], strlen(stems[i])) == 0)
                return stems[i];
    return NULL;
}

/* <think>, </think>, [THINK], <|end_of_thought|>, ◁think▷ and their like. */
static struct tag tag_at(struct span text)
{
    struct span rest = text;
    const char *const closer = span_take(&rest, "<")   ? ">"
                               : span_take(&rest, "[") ? "]"
                               : span_take(&rest, "◁") ? "▷"
                                                       : NULL;
    struct span name = { rest.text, 0 };
    while (closer && name.length < LONGEST_TAG &&
           (is_letter(*span_end(name)) || byte_is_among(*span_end(name), "/|_-:")))
        name.length++;
    const char *end = span_end(name);
    if (name.length > 0 && *closer == '>' && *end == ' ') /* attributes */
        while (end < span_end(name) + LONGEST_TAG && *end && !byte_is_among(*end, "<>\n"))
            end++;
    const bool attributes = span_find(span_between(span_end(name), end), '=');
    if (name.length == 0 || (end > span_end(name) && !attributes) ||
        !span_starts(span_between(end, span_end(text)), closer) ||
        (*closer == ']' && byte_is_among(end[1], ":(")))
        return (struct tag){ 0 };
    name = span_strip(name, "|");
    return (struct tag){ text.text, end + strlen(closer), stem_in(name),
                         span_find(name, '/') || strncasecmp(name.text, "end", 3) == 0 };
}

struct eraser {
    struct buffer *text;
    struct span line;
    bool after_blank;
    bool judged, is_data, is_pipe_row; /* of this line */
    bool in_string, in_code;
    struct tag open;
    bool mentioned;    /* a tag that opens stood on this line, as text */
    size_t erased_end; /* all before this is erased */
    const char *first;
};

static struct span line_from(const struct eraser *eraser, const char *start)
{
    return span_first_line(span_between(start, eraser->text->bytes + eraser->text->length));
}

static void erase(struct eraser *eraser, const char *start, const char *end)
{
    char *const bytes = eraser->text->bytes;
    if (!eraser->first || start < eraser->first)
        eraser->first = start;
    for (char *at = bytes + (start - bytes); at < end; at++)
        *at = *at == '\n' ? '\n' : ERASED;
}

static bool is_field(struct span text)
{
    const struct heading heading = heading_of(text);
    if (heading.kind == HEADING_NONE || heading.loose)
        return false;
    return span_starts(heading.key, "\"") ||
           (heading.kind >= HEADING_ARRAY && heading.key.length == 0) ||
           (is_identifier(heading.key.text, heading.key.length) &&
            (heading.kind >= HEADING_ARRAY || !is_capital(heading.key.text[0])));
}

/* Whether the line is a row, an item or a field, in which a tag may well be text. */
static bool is_data_line(struct eraser *eraser)
{
    const struct span line = eraser->line;
    if (!eraser->judged) {
        eraser->is_pipe_row = text_is_pipe_row(line);
        eraser->is_data = (byte_is_among(line.text[0], " \t") && !eraser->after_blank) ||
                          eraser->is_pipe_row || is_field(line);
    }
    eraser->judged = true;
    return eraser->is_data;
}

static bool opens_reasoning(struct eraser *eraser, const struct tag *tag, struct span before,
                            struct span after)
{
    if (span_starts(span_between(tag->start, tag->end), "<|channel"))
        return !eraser->in_string && !eraser->in_code && !is_data_line(eraser);
    const bool at_edge = before.length == 0 ? !byte_is_among(*tag->end, ",|\t")
                                            : after.length == 0 && *tag->start == '<' &&
                                                  byte_is_among(span_end(before)[-1], ".!?");
    return at_edge && !is_data_line(eraser);
}

/* In a row, a closing tag ends reasoning if an answer or a remark follows it, and not more data. */
static bool ends_draft(const struct eraser *eraser, struct span after)
{
    const char *const end = eraser->text->bytes + eraser->text->length;
    if (eraser->is_pipe_row && span_find(after, '|'))
        return false;
    const bool is_last = span_trim(span_between(span_end(eraser->line), end)).length == 0;
    const struct span next = is_last ? span_of("") : line_from(eraser, span_end(eraser->line) + 1);
    const bool goes_on = !is_last && (byte_is_among(next.text[0], " \t|") || is_field(next));
    if (after.length == 0)
        return !is_last && !goes_on && !span_is(span_trim(next), "```");
    if (!is_last && is_blank(next.text[0]) && !span_ends(after, ":"))
        return false;
    return (is_capital(after.text[0]) && (!goes_on || span_ends(after, ":"))) ||
           span_starts(after, "```") || span_starts(after, "<answer>") ||
           is_field((struct span){ after.text,
                                   after.length < LONGEST_HEADER ? after.length : LONGEST_HEADER });
}

/* For a closing tag that nothing opened, as when the prompt's template held the other half. */
static bool closes_alone(struct eraser *eraser, const struct tag *tag, struct span before,
                         struct span after)
{
    if (is_data_line(eraser) && eraser->is_pipe_row && span_search(after, span_of(" | ")))
        return false;
    if (span_ends(before, ":") && after.length == 0 && !span_find(before, ' '))
        return false;
    if (before.length == 0 &&
        (!is_data_line(eraser) ||
         (tag->start == eraser->line.text &&
          (after.length == 0 || !byte_is_among(*tag->end, " ,|\t"))) ||
         ((tag->start == eraser->line.text || after.length == 0) && ends_draft(eraser, after))))
        return true;
    if (eraser->mentioned && (is_data_line(eraser) || after.length > 0))
        return false;
    if ((eraser->in_string || eraser->in_code) && after.length > 0 &&
        byte_is_among(span_end(after)[-1], "\"`.,]}"))
        return false;
    if (before.length > 0 && byte_is_among(tag->start[-1], ",|\t`\"'") &&
        !text_ends_sentence(before))
        return false;
    if (is_data_line(eraser))
        return ends_draft(eraser, after);
    return tag->start[-1] != ' ' || after.length == 0 || is_capital(after.text[0]) ||
           byte_is_among(after.text[0], "`{[") || ends_draft(eraser, after);
}

static void take_tag(struct eraser *eraser, const struct tag *tag)
{
    const struct span before = span_between(eraser->line.text, tag->start);
    const struct span after = span_between(tag->end, span_end(eraser->line));
    if (eraser->open.stem) {
        if (!tag->closes || tag->stem != eraser->open.stem ||
            (byte_is_among(*tag->end, "`\"") && tag->start[-1] == *tag->end))
            return;
        erase(eraser, eraser->open.start, tag->end);
        eraser->open.stem = NULL;
    } else if (!tag->closes) {
        if (opens_reasoning(eraser, tag, span_trim(before), span_trim(after)))
            eraser->open = *tag;
        eraser->mentioned = true;
        return;
    } else if (closes_alone(eraser, tag, span_trim(before), span_trim(after))) {
        erase(eraser, eraser->text->bytes + eraser->erased_end, tag->end);
        eraser->erased_end = (size_t)(tag->end - eraser->text->bytes);
    } else {
        return;
    }
    eraser->line = after;
    eraser->after_blank = true;
    eraser->judged = eraser->mentioned = eraser->in_string = eraser->in_code = false;
}

static void read_line(struct eraser *eraser)
{
    const char *const end = eraser->text->bytes + eraser->text->length;
    const char *const start = eraser->line.text;
    eraser->judged = eraser->mentioned = eraser->in_string = eraser->in_code = false;
    for (const char *at = start; at < span_end(eraser->line); at++) {
        if (*at == '\\' && byte_is_among(at[1], "\\\"")) {
            at++;
            continue;
        }
        eraser->in_string ^= *at == '"';
        eraser->in_code ^= *at == '`';
        if (*at != '<' && *at != '[' && *at != *"◁" && (at > start || !byte_is_among(*at, "T.`")))
            continue;
        struct tag tag = fixed_tag(span_between(at, end), &eraser->open);
        tag = tag.stem ? tag : tag_at(span_between(at, end));
        if (tag.stem) {
            take_tag(eraser, &tag);
            at = tag.end - 1;
        }
    }
}

uint32_t reasoning_erase(struct buffer *text, bool *unclosed)
{
    const char *const end = text->bytes + text->length;
    struct eraser eraser = { text, .after_blank = true };
    for (const char *at = text->bytes; at < end; at = span_end(eraser.line) + 1) {
        eraser.line = line_from(&eraser, at);
        read_line(&eraser);
        eraser.after_blank = span_trim(eraser.line).length == 0;
    }
    *unclosed = eraser.open.stem;
    if (*unclosed)
        erase(&eraser, eraser.open.start, end);
    return eraser.first ? (uint32_t)span_count(span_between(text->bytes, eraser.first), '\n') + 1
                        : 0;
}
