#include "reply/aside.h"

#include "base/number.h"
#include "find/prose.h"
#include "find/reasoning.h"
#include "reply/rows.h"

void aside_follows(struct reader *reader, const struct text_line *line, struct node *value)
{
    while (node_is_container(value) && value->length > 0)
        value = value->items + value->length - 1;
    /* A model that opens with a remark may well close with one, and a number is no paragraph. */
    if (value->written != WRITTEN_LAST ||
        (value->type == TOON_STRING && number_is_valid(value->text, value->length) &&
         line->after_blank && reader->found.first > reader->lines.first && !line->enclosure))
        return;
    value->written = WRITTEN_FOLLOWED;
    reader->found.follower = line;
}

void aside_end_line(struct reader *reader, const struct text_line *line, bool comment_follows,
                    struct node *value)
{
    const char *const end = span_end(line->text);
    reader->found.ends_in_drop = false;
    if (value->written != WRITTEN_BARE)
        return;
    /* With no schema, only its words tell an item's text from a name or a code. */
    const bool may_be_text =
        reader->options->schema || (value->type == TOON_STRING && text_is_prose(node_text(value)));
    if (may_be_text || reader->arrays == 0)
        value->written = WRITTEN_LAST;
    if (may_be_text && comment_follows)
        aside_follows(reader, line + 1, value);
    else if (end[strspn(end, " \t\r\n>")] == ERASED)
        aside_follows(reader, line, value);
}

/* A fence with more after it may as well open a block of code in the text. */
static bool closes_answer(const struct reader *reader, const struct text_line *line)
{
    if (line_is_code_fence(line))
        return reader->found.first->enclosure &&
               line == reader->lines.first + reader->lines.last_code_fence &&
               !reader->lines.in_open_thought && span_strip(line->text, "`~").length == 0;
    return line->is_fence && (span_starts(line->text, "</") || span_starts(line->text, "<|") ||
                              line->number == line[-1].number);
}

void aside_end_candidate(struct reader *reader)
{
    struct candidate *const found = &reader->found;
    if (found->end < reader->lines.end && !found->ends_in_drop &&
        !closes_answer(reader, found->end))
        aside_follows(reader, found->end, &found->value);
}

void aside_take(struct reader *reader, const struct text_line *first, const struct text_line *end)
{
    for (struct text_line *line = reader->lines.first + (first - reader->lines.first); line < end;
         line++)
        line->is_data = true;
}

/* As in `#general: all staff`. */
static bool is_hashed_field(const struct text_line *line)
{
    const char *const colon = span_find(line->text, ':');
    return line_is_comment(line) && colon && !byte_is_among(line->text.text[1], "# \t") &&
           (colon + 1 == span_end(line->text) || colon[1] == ' ');
}

/* Among rows, items or inner fields, a comment may be one of them, or the start of one. `next` is
 * the first line after it that is no comment. */
static bool may_be_data(const struct reader *reader, const struct text_line *comment,
                        const struct text_line *next)
{
    const struct candidate *const answer = &reader->found;
    const uint32_t margin = answer->first->indent;
    if (comment->is_data || comment == answer->first)
        return false;
    if (is_hashed_field(comment))
        return true;
    if (!reader->options->schema || comment < answer->first)
        return false;
    if (next >= answer->end)
        return comment->indent > margin;
    return comment->indent > margin || next->indent > margin || next->kind == HEADING_NONE ||
           (next->kind == HEADING_FIELD && line_has_shape(next, answer->shape));
}

static void name_comments(struct reader *reader)
{
    const struct text_line *line = reader->found.first, *next = line;
    while (line > reader->lines.first && line_is_comment(line - 1))
        line--;
    for (; line < reader->lines.end && (line < reader->found.end || line_is_comment(line));
         line++) {
        for (next = next > line ? next : line; next < reader->lines.end && line_is_comment(next);)
            next++;
        if (line_is_comment(line) && may_be_data(reader, line, next))
            reader_drop(reader, line, "a line", "it starts with #, and may be data or a comment");
    }
}

/* Where any key will do, `The Hague: 5` is no more a remark than an entry. */
static void name_entry(struct reader *reader, const struct text_line *line)
{
    if (span_search(line->text, span_of(": ")) && !is_hashed_field(line))
        reader_drop(reader, line, "a line", "it may be an entry or a remark");
}

void aside_name_losses(struct reader *reader)
{
    const struct candidate *const answer = &reader->found;
    if (answer->report.format != FORMAT_TOON)
        return;
    name_comments(reader);
    if (!reader_takes_any_key(reader))
        return;
    if (answer->first > reader->lines.first)
        name_entry(reader, answer->first - 1);
    if (answer->end < reader->lines.end)
        name_entry(reader, answer->end);
}
