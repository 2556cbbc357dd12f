#include "facts/table.h"

#include <utf8proc.h>

#include "base/buffer.h"
#include "base/names.h"
#include "base/output.h"
#include "base/utf8.h"
#include "facts/fact.h"
#include "tree/io.h"

#define ELLIPSIS "..."

static const uint8_t widths[FACT_FIELDS] = { 30, 40, 15, 20, 8 };

struct table_writer {
    struct output output;
    const struct fact_table_options *options;
    struct buffer cells[FACT_FIELDS]; /* of the row being written, with pipes escaped */
    size_t row;                       /* from 1 */
    bool warned_of_fields;
};

struct grapheme {
    size_t size;
    uint8_t width;
};

static struct grapheme first_grapheme(struct span text)
{
    enum { EMOJI_STYLE = 0xFE0F, FIRST_FLAG_LETTER = 0x1F1E6, LAST_FLAG_LETTER = 0x1F1FF };
    if (span_starts(text, "\\|"))
        return (struct grapheme){ 2, 2 };
    struct grapheme grapheme = { 0 };
    utf8proc_int32_t state = 0;
    for (uint32_t code = 0, last = 0; grapheme.size < text.length; last = code) {
        const size_t size =
            utf8_decode(text.text + grapheme.size, text.length - grapheme.size, &code);
        if (grapheme.size > 0 &&
            utf8proc_grapheme_break_stateful((int32_t)last, (int32_t)code, &state))
            break;
        const bool emoji =
            code == EMOJI_STYLE || (code >= FIRST_FLAG_LETTER && code <= LAST_FLAG_LETTER);
        const int width = emoji ? 2 : utf8proc_charwidth((int32_t)code);
        if (width > grapheme.width)
            grapheme.width = (uint8_t)width;
        grapheme.size += size > 0 ? size : 1;
    }
    return grapheme;
}

static size_t display_width(struct span text)
{
    size_t width = 0;
    while (text.length > 0) {
        const struct grapheme grapheme = first_grapheme(text);
        width += grapheme.width;
        text = span_inside(text, grapheme.size, 0);
    }
    return width;
}

static void warn(const struct table_writer *writer, const char *what, struct span name)
{
    struct toon_error warning = { .status = TOON_OK };
    snprintf(warning.reason, sizeof warning.reason, "fact %zu: the table cannot carry %s %.*s",
             writer->row, what, SPAN_QUOTED(name));
    listener_notify(&writer->options->listener, &warning);
}

static void append(struct table_writer *writer, enum fact_field field, struct span text)
{
    if (!buffer_append(writer->cells + field, text.text, text.length))
        error_memory(writer->output.error);
}

static void append_text(struct table_writer *writer, enum fact_field field, struct span text)
{
    bool had_control = false;
    text = span_trim(text);
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.text[i];
        const bool control = ((uint8_t)byte < ' ' && byte != '\t') || byte == '\x7F';
        had_control |= control;
        append(writer, field,
               control       ? span_of(" ")
               : byte == '|' ? span_of("\\|")
                             : (struct span){ &byte, 1 });
    }
    if (field == FACT_TITLE && span_starts(text, NO_BREAK_SPACE))
        warn(writer, "a no-break space, which reads as indentation, at the start of",
             span_of("title"));
    if (had_control)
        warn(writer, "a line break or control character, so a space stands for it in",
             span_of(fact_field_names[field]));
}

static void append_value(struct table_writer *writer, enum fact_field field,
                         const struct node *value)
{
    struct buffer json = { 0 };
    if (!value || value->type == TOON_NULL)
        return;
    if (!node_is_container(value))
        append_text(writer, field, node_text(value));
    else if (tree_write_json(value, buffer_sink(&json), TOON_JSON_COMPACT, writer->output.error))
        append_text(writer, field, (struct span){ json.bytes, json.length });
    buffer_free(&json);
}

static void append_tags(struct table_writer *writer, const struct node *tags)
{
    NODE_EACH (tag, tags) {
        if (tag->type == TOON_STRING &&
            take_list_item(&(struct span){ tag->text, tag->length }).length < tag->length)
            warn(writer, "a comma in a tag, and splits", node_text(tag));
        append_value(writer, FACT_TAGS, tag);
        append(writer, FACT_TAGS, span_of(tag + 1 < tag_end ? ", " : ""));
    }
    /* A reader would take the brackets for a list's. */
    const struct span cell = { writer->cells[FACT_TAGS].bytes, writer->cells[FACT_TAGS].length };
    if (span_starts(cell, "[") && span_ends(cell, "]"))
        append(writer, FACT_TAGS, span_of(","));
}

static void truncate_cell(struct table_writer *writer, enum fact_field field)
{
    struct buffer *const cell = writer->cells + field;
    struct span rest = { cell->bytes, cell->length };
    if (display_width(rest) <= widths[field])
        return;
    for (size_t width = strlen(ELLIPSIS);;) {
        const struct grapheme grapheme = first_grapheme(rest);
        width += grapheme.width;
        if (width > widths[field])
            break;
        rest = span_inside(rest, grapheme.size, 0);
    }
    buffer_set_length(cell, cell->length - rest.length);
    append(writer, field, span_of(ELLIPSIS));
}

/* Takes one line's worth from a cell. A reader joins text with one space and splits tags at a
 * line's end, so only there may it break: what is too wide for its column sticks out. */
static struct span take_line(struct span *cell, enum fact_field field)
{
    const char *const start = cell->text, *const end = span_end(*cell);
    const char *cut = NULL;
    size_t width = 0;
    for (const char *at = start; at < end && !(cut && width > widths[field]);) {
        const struct grapheme grapheme = first_grapheme(span_between(at, end));
        if (*at == ' ' && grapheme.size == 1 && !is_blank(at[-1]) && !is_blank(at[1]) &&
            !span_starts(span_between(at + 1, end), NO_BREAK_SPACE) &&
            (field == FACT_TAGS ? at[-1] == ',' : field < FACT_SOURCE))
            cut = at;
        width += grapheme.width;
        at += grapheme.size;
    }
    const bool breaks = cut && width > widths[field];
    *cell = span_between(breaks ? cut + 1 : end, end);
    return span_between(start, breaks ? cut : end);
}

static void write_row(struct table_writer *writer, struct span cells[FACT_FIELDS])
{
    struct output *const output = &writer->output;
    const bool wrap = writer->options->wrap;
    for (bool more = true; more;) {
        more = false;
        output_byte(output, '\n');
        for (enum fact_field field = 0; field < FACT_FIELDS; field++) {
            const struct span piece = wrap ? take_line(cells + field, field) : cells[field];
            more |= wrap && cells[field].length > 0;
            if (field > 0)
                output_bytes(output, " | ", field == FACT_SCORE && piece.length == 0 ? 2 : 3);
            output_bytes(output, piece.text, piece.length);
            const size_t width = wrap && field != FACT_SCORE ? display_width(piece) : SIZE_MAX;
            if (width < widths[field])
                output_repeat(output, ' ', widths[field] - width);
        }
    }
}

static void warn_of_other_fields(struct table_writer *writer, const struct node *fact)
{
    if (fact->type != TOON_OBJECT)
        return;
    NODE_EACH (member, fact) {
        if (writer->warned_of_fields ||
            schema_property(&fact_schema, name_text(member->name), NULL))
            continue;
        writer->warned_of_fields = true;
        warn(writer, "other fields, and leaves out those such as", name_text(member->name));
    }
}

static void write_fact(struct table_writer *writer, const struct node *fact)
{
    struct span cells[FACT_FIELDS];
    warn_of_other_fields(writer, fact);
    for (enum fact_field field = 0; field < FACT_FIELDS; field++) {
        struct buffer *const cell = writer->cells + field;
        const struct node *value = fact_get(fact, field);
        if (!value && field == FACT_TAGS)
            value = node_member(fact, span_of("key_concepts"));
        buffer_set_length(cell, 0);
        if (field == FACT_TAGS && node_is(value, TOON_ARRAY))
            append_tags(writer, value);
        else
            append_value(writer, field, value);
        /* With no source and no score, the row would continue the one above. */
        if (field == FACT_SOURCE && cell->length == 0)
            append(writer, field, span_of("unknown"));
        if (writer->options->truncate && field != FACT_SCORE)
            truncate_cell(writer, field);
        cells[field] = span_trim((struct span){ cell->bytes, cell->length });
    }
    write_row(writer, cells);
}

bool fact_table_write(const struct node *facts, struct toon_sink sink,
                      const struct fact_table_options *options, struct toon_error *error)
{
    struct table_writer writer = { .options = options };
    struct span names[FACT_FIELDS];
    for (enum fact_field field = 0; field < FACT_FIELDS; field++) {
        names[field] = span_of(fact_field_names[field]);
        if (!buffer_reserve(writer.cells + field, 1))
            error_memory(error);
    }
    if (output_open(&writer.output, sink, error)) {
        output_bytes(&writer.output, FACT_TABLE_MARK, strlen(FACT_TABLE_MARK));
        write_row(&writer, names);
    }
    while (writer.row < facts->length && !error_failed(error))
        write_fact(&writer, facts->items + writer.row++);
    for (enum fact_field field = 0; field < FACT_FIELDS; field++)
        buffer_free(writer.cells + field);
    return output_close(&writer.output);
}
