#include "find/lines.h"

#include "base/names.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "find/prose.h"
#include "find/reasoning.h"

enum { MOST_PARTS = 5 };

struct splitter {
    struct text_lines *lines;
    struct span rest; /* what follows this line */
    enum enclosure enclosure;
    uint32_t fence_indent;
    size_t fence_length;
    char fence_mark;
    struct span answer_tag; /* the name of the one that is open */
    bool quoted;            /* the line before was in a block quote */
};

static const struct text_line *last_line(const struct splitter *splitter)
{
    return splitter->lines->end > splitter->lines->first ? splitter->lines->end - 1 : NULL;
}

static bool is_fence(struct span text)
{
    if (!starts_with_fence(text))
        return false;
    const struct span language = span_trim(span_strip(text, "`~"));
    return language.length == 0 || is_identifier(language.text, language.length);
}

/* Adds the line's text up to `end`, and leaves the rest in it. */
static void add_part(struct splitter *splitter, struct text_line *line, const char *end, bool fence)
{
    struct text_line *const part = splitter->lines->end;
    *part = *line;
    line->text = span_between(end, span_end(line->text));
    part->text = span_strip(span_between(part->text.text, end), " ");
    if (part->text.length == 0)
        return;
    part->is_fence = fence;
    part->enclosure = (uint8_t)splitter->enclosure;
    if (!fence && (span_find(part->text, ':') || span_find(part->text, '{')))
        part->kind = (uint8_t)heading_of(part->text).kind;
    splitter->lines->end++;
    if (line->text.length == 0)
        return;
    part->unended = line->after_blank = false;
    line->text = span_strip(line->text, " ");
    line->column += (uint32_t)scan_count_characters(part->text.text,
                                                    (size_t)(line->text.text - part->text.text));
}

static void add_fence(struct splitter *splitter, struct text_line *line, const char *end)
{
    const struct span language = span_strip(span_between(line->text.text, end), "`~ ");
    const struct text_line *const last = last_line(splitter);
    /* The prompt may have held the fence that opened. */
    const bool follows_data = last && !line->after_blank && !last->is_fence &&
                              (last->indent > line->indent ||
                               (last->kind != HEADING_NONE && !text_ends_sentence(last->text)));
    const char mark = line->text.text[0];
    const size_t length = span_count(span_between(line->text.text, end), mark);
    const bool inner =
        splitter->enclosure && (length < splitter->fence_length || mark != splitter->fence_mark);
    splitter->fence_indent = line->indent;
    splitter->lines->last_code_fence = (size_t)(splitter->lines->end - splitter->lines->first);
    add_part(splitter, line, end, true);
    if (inner)
        return;
    splitter->fence_length = length;
    splitter->fence_mark = mark;
    if (language.length == 0)
        splitter->enclosure = splitter->enclosure || follows_data ? OUTSIDE_FENCE : IN_FENCE;
    else if (is_among_words(language, "toon text txt plaintext plain yaml yml csv tsv markdown md "
                                      "json jsonc json5 jsonl"))
        splitter->enclosure = IN_FENCE;
    else
        splitter->enclosure = IN_CODE;
}

static bool is_followed_by_data(const struct splitter *splitter)
{
    const struct span next = splitter->rest;
    return next.length > 0 && byte_is_among(next.text[0], splitter->quoted ? ">" : " \t`");
}

/* Further in than its neighbours, ``` may be a row of one cell. */
static bool stands_as_fence(const struct splitter *splitter, const struct text_line *line)
{
    const struct text_line *const last = last_line(splitter);
    if (splitter->enclosure)
        return line->indent <= splitter->fence_indent ||
               (span_ends(line->text, "```") && !is_followed_by_data(splitter));
    return !last || line->indent <= splitter->lines->first->indent || line->after_blank ||
           (last->indent < line->indent && last->kind != HEADING_TABLE);
}

/* The name in `<name>` at the start of the text, or an empty one. */
static struct span opening_tag(struct span text)
{
    struct span name = { text.text + 1, 0 };
    while (text.text[0] == '<' &&
           (is_letter(*span_end(name)) || byte_is_among(*span_end(name), "_|")))
        name.length++;
    name.length = *span_end(name) == '>' ? name.length : 0;
    return name;
}

static void take_opening(struct splitter *splitter, struct text_line *line)
{
    const struct span text = line->text;
    const struct span name = opening_tag(text);
    if (name.length > 0 && line->indent == 0 &&
        (name.length + 2 == text.length || name.text[0] == '|' ||
         is_among_words(name, "answer finalanswer output result response toon json"))) {
        splitter->answer_tag = name;
        add_part(splitter, line, span_end(name) + 1, true);
    } else if (text.text[0] == '`' && span_count(text, '`') == 1 &&
               heading_of(text).kind == HEADING_TABLE) {
        splitter->answer_tag = span_of("`");
        add_part(splitter, line, text.text + 1, true);
    } else if (!splitter->enclosure && line->indent == 0 && span_starts(text, "```")) {
        struct span rest = span_inside(text, SHORTEST_FENCE, 0);
        if (!span_take(&rest, "json"))
            span_take(&rest, "toon ");
        add_fence(splitter, line, rest.text);
    }
}

/* Where a closing tag, or a token that ends a turn, starts at the end of the text; or NULL. */
static const char *closing_tag(const struct splitter *splitter, struct span text)
{
    if (span_is(splitter->answer_tag, "`") && span_ends(text, "`") &&
        span_count(text, '`') % 2 == 1)
        return span_end(text) - 1;
    static const char *const last_tokens[] = { "</s>", "<eos>", "<end_of_turn>", " [end of text]" };
    for (size_t i = 0; i < COUNT_OF(last_tokens) && splitter->rest.length <= 2; i++)
        if (span_ends(text, last_tokens[i]) && !span_search(text, span_of("<s>")))
            return span_end(text) - strlen(last_tokens[i]);
    if (!span_ends(text, ">"))
        return NULL;
    const char *start = span_end(text) - 1;
    while (start > text.text && *start != '<')
        start--;
    struct span name = span_between(start, span_end(text) - 1);
    if (span_starts(name, "<|") && span_ends(name, "|") && span_trim(splitter->rest).length == 0 &&
        (start == text.text || !byte_is_among(start[-1], " ,|\t")))
        return start;
    return span_take(&name, "</") && name.length > 0 && span_equal(name, splitter->answer_tag)
               ? start
               : NULL;
}

/* Where a fence starts that opens after a sentence or closes on a row; or NULL. */
static const char *late_fence(const struct splitter *splitter, const struct text_line *line)
{
    const char *const fence = span_search(line->text, span_of("```"));
    if (!fence || !is_fence(span_between(fence, span_end(line->text))))
        return NULL;
    const struct span before = span_between(line->text.text, fence);
    const bool bare = fence + SHORTEST_FENCE == span_end(line->text);
    if (splitter->enclosure)
        return bare && !byte_is_among(span_end(span_trim(before))[-1], ":-,|") &&
                       !(is_blank(fence[-1]) && line->unended) && fence[-1] != '\t' &&
                       !is_followed_by_data(splitter)
                   ? fence
                   : NULL;
    if (line->indent == 0 && is_capital(before.text[0]) && text_ends_sentence(before))
        return fence;
    return bare && before.length > 0 && !byte_is_among(fence[-1], " ,|\t") &&
                   !is_followed_by_data(splitter)
               ? fence
               : NULL;
}

static void add_parts(struct splitter *splitter, struct text_line line)
{
    if (byte_is_among(line.text.text[0], "<`") && !is_fence(line.text) &&
        !text_is_pipe_row(line.text))
        take_opening(splitter, &line);
    if (is_fence(line.text) && stands_as_fence(splitter, &line))
        add_fence(splitter, &line, span_end(line.text));
    if (line.text.length == 0)
        return;
    /* Right under a row, what looks like a header is only the text of a cell. */
    const struct text_line *const last = last_line(splitter);
    const char *const row = line.indent > 0 ? NULL : heading_find_first_row(line.text);
    if (row && !(last && !line.after_blank && span_find(last->text, '|')))
        add_part(splitter, &line, row, false);
    const char *const tag = closing_tag(splitter, line.text);
    const char *const fence = tag || is_fence(line.text) ? NULL : late_fence(splitter, &line);
    add_part(splitter, &line, tag ? tag : fence ? fence : span_end(line.text), false);
    if (fence)
        add_fence(splitter, &line, span_end(line.text));
    else if (tag)
        add_part(splitter, &line, span_end(line.text), true);
}

/* An unindented row may start with > too, so a block quote must follow prose or open a table. */
static void take_quote_mark(struct splitter *splitter, struct text_line *line)
{
    const struct text_line *const last = last_line(splitter);
    struct span text = line->text;
    const bool marked = span_take(&text, "> ") || (span_take(&text, ">") && is_blank(*text.text));
    splitter->quoted =
        marked && (splitter->quoted || !last || line->after_blank || last->is_fence ||
                   (last->kind != HEADING_TABLE && text_ends_sentence(last->text)) ||
                   heading_of(text).kind >= HEADING_ARRAY);
    if (splitter->quoted) {
        line->column += (uint32_t)(text.text - line->text.text);
        line->text = text;
    }
}

/* After a true space, a no-break space is the start of a cell. */
static void take_indentation(struct text_line *line)
{
    const bool pasted = span_starts(line->text, NO_BREAK_SPACE);
    const bool after_reasoning = line->text.text[0] == ERASED;
    for (;; line->column++) {
        if (span_take(&line->text, "\t"))
            line->indent += 4;
        else if (span_take(&line->text, " ") || (pasted && span_take(&line->text, NO_BREAK_SPACE)))
            line->indent++;
        else if (!after_reasoning || !span_take(&line->text, (const char[]){ ERASED, '\0' }))
            break;
    }
    line->indent = after_reasoning ? 0 : line->indent;
}

/* Leaves a newline alone between the lines. */
static void settle_line_ends(struct text_lines *lines, struct buffer *text)
{
    if (span_starts((struct span){ text->bytes, text->length }, UTF8_BOM)) {
        memmove(text->bytes, text->bytes + UTF8_BOM_BYTES, text->length - UTF8_BOM_BYTES);
        buffer_set_length(text, text->length - UTF8_BOM_BYTES);
    }
    const struct span whole = { text->bytes, text->length };
    const bool has_newlines = span_find(span_trim(whole), '\n');
    uint32_t number = 1;
    for (size_t i = 0, kept = 0; i <= whole.length; i++) {
        char byte = text->bytes[i];
        const bool before_newline = byte == '\r' && text->bytes[i + 1] == '\n';
        if (before_newline || (byte == '\r' && !has_newlines)) {
            lines->first_carriage_return += lines->first_carriage_return ? 0 : number;
            byte = '\n';
            i += before_newline;
        }
        number += byte == '\n';
        text->length = kept;
        text->bytes[kept++] = byte;
    }
}

bool lines_split(struct text_lines *lines, struct buffer *text, struct toon_error *error)
{
    if (!buffer_reserve(text, 1))
        return error_memory(error);
    buffer_set_length(text, text->length);
    settle_line_ends(lines, text);
    lines->first_thought = reasoning_erase(text, &lines->in_open_thought);
    struct splitter splitter = { lines, .rest = { text->bytes, text->length } };
    bool after_blank = false;
    for (uint32_t number = 1; splitter.rest.length > 0; number++) {
        const char *const stop = span_find(splitter.rest, '\n');
        struct text_line line = { stop ? span_between(splitter.rest.text, stop) : splitter.rest,
                                  number, .column = 1, .after_blank = after_blank,
                                  .unended = !stop };
        splitter.rest = span_inside(splitter.rest, line.text.length + (stop != NULL), 0);
        take_quote_mark(&splitter, &line);
        take_indentation(&line);
        after_blank = span_trim(line.text).length == 0;
        if (after_blank)
            continue;
        line.text = span_strip(line.text, (const char[]){ ' ', '\r', ERASED, '\0' });
        const size_t count = lines->first ? (size_t)(lines->end - lines->first) : 0;
        struct text_line *const grown =
            array_grow(lines->first, &lines->capacity, count + MOST_PARTS, sizeof *grown);
        if (!grown)
            return error_memory(error);
        lines->first = grown;
        lines->end = grown + count;
        add_parts(&splitter, line);
    }
    lines->in_open_fence = splitter.enclosure != OUTSIDE_FENCE;
    return true;
}
