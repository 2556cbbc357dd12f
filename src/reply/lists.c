/* Lists in loose TOON. Each item is read alone, so a fault in a row costs one row. */
#include "base/scan.h"
#include "find/prose.h"
#include "reply/rows.h"

enum marker { MARKER_NONE, MARKER_HYPHEN, MARKER_BULLET };

struct list {
    const struct text_line *first;
    const struct heading *heading;
    struct nesting nesting;
    enum marker marker;
    uint32_t unit; /* spaces a level */
    size_t count;
    bool parted;        /* by blank lines */
    struct node sample; /* a row that was dropped */
};

static enum marker marker_of(const struct text_line *line)
{
    return line_is_item(line)              ? MARKER_HYPHEN
           : bullet_length(line->text) > 0 ? MARKER_BULLET
                                           : MARKER_NONE;
}

bool list_follows(struct reader *reader, struct nesting nesting)
{
    const struct text_line *const next = reader_peek(reader);
    return next && marker_of(next) != MARKER_NONE && next->indent >= nesting.margin &&
           next->indent >= nesting.floor;
}

static bool read_object(struct reader *reader, const struct list *list,
                        const struct text_line *line, const struct heading *heading,
                        struct node *item)
{
    const uint32_t fields = line->indent + list->unit;
    *item = node_of(TOON_OBJECT);
    if (heading &&
        !read_member(reader, line, heading, (struct nesting){ fields, line->indent + 1 }, item))
        return false;
    /* The other fields may stand as far in as the hyphen. */
    const struct text_line *const next = reader_peek(reader);
    const bool flush = next && next->indent == line->indent && line->indent > list->nesting.margin;
    if (!read_fields(reader, line->indent - flush, item))
        return false;
    if (heading && heading->kind == HEADING_FIELD && item->length == 1 &&
        node_is(item->items, TOON_STRING) && is_bare(item->items) &&
        heading->value.text == span_end(heading->key) + 2 && heading->key.text[0] != '"')
        item->written = WRITTEN_LINE;
    return reader_close_object(reader, line, item);
}

static bool read_item(struct reader *reader, const struct list *list, const struct text_line *line,
                      struct node *item)
{
    const size_t marker = list->marker == MARKER_HYPHEN ? 1
                          : list->marker                ? bullet_length(line->text)
                                                        : 0;
    const struct span text = span_trim(span_inside(line->text, marker, 0));
    struct heading heading = heading_of(text);
    if (heading.kind == HEADING_TABLE && heading.key.text != text.text)
        heading.loose = true;
    if (text.length == 0)
        return read_object(reader, list, line, NULL, item);
    if (span_is(text, "[]")) {
        *item = node_of(TOON_ARRAY);
        return true;
    }
    if (heading.kind == HEADING_NONE || heading.dashed || heading_is_address(&heading) ||
        (heading.loose && heading.kind != HEADING_TABLE))
        return text.text[0] == '{' ? reader_fail(reader, line, "an item is JSON")
                                   : read_scalar(reader, line, text, item);
    if (list->marker == MARKER_NONE)
        return reader_fail(reader, line, "an item with fields has no hyphen");
    if (heading.key.length > 0)
        return read_object(reader, list, line, &heading, item);
    return read_array(reader, line, &heading, (struct nesting){ line->indent, line->indent + 1 },
                      item);
}

/* With no hyphens, only indentation or the count shows that a line is an item. */
static bool is_item(const struct list *list, const struct text_line *line)
{
    const struct heading *const heading = list->heading;
    if (!line || line->indent < list->nesting.floor || marker_of(line) != list->marker ||
        line->indent != list->first->indent)
        return false;
    if (line->indent > list->nesting.margin)
        return list->marker || !line->after_blank || list->count < heading->count;
    if (list->marker == MARKER_NONE)
        return list->count < heading->count && !line->after_blank && line->kind == HEADING_NONE &&
               !text_ends_sentence(line->text);
    return !line->after_blank || list->count < heading->count ||
           (!heading->counted &&
            (list->count <= 1 || list->parted || line[-1].indent > line->indent));
}

static bool has_keys_of(const struct node *item, const struct node *earlier)
{
    for (uint32_t i = 0; i < earlier->length && i < item->length; i++)
        if (item->items[i].name != earlier->items[i].name)
            return false;
    return item->length >= earlier->length;
}

/* The reply ends in or just after this item. */
static bool check_last_item(struct reader *reader, const struct list *list,
                            const struct node *array, struct node *item)
{
    const struct text_line *const last = reader->lines.end - 1;
    const struct reply_grammar *const grammar = reader->options->grammar;
    const bool owed = list->count < list->heading->count;
    const struct node *const inner =
        node_is_container(item) && item->length > 0 ? item->items + item->length - 1 : item;
    bool cut = reader->stops_short || (last->unended && owed) || line_is_cut(last) ||
               (last->unended && grammar && grammar->is_never_whole(heading_of(last->text).value));
    if (owed || last->enclosure) {
        const struct node *const earlier =
            array->length > 0 ? array->items + array->length - 1 : NULL;
        cut |= node_is_container(inner) && !node_is_inline(inner) &&
               !(inner->type == TOON_ARRAY && inner->length == 0);
        if (item->type == TOON_OBJECT &&
            !(node_is(earlier, TOON_OBJECT) && earlier->length > 0 && has_keys_of(item, earlier)))
            item->written = WRITTEN_OPEN;
    }
    return !cut || reader_fail(reader, last, "the reply stops inside it");
}

static bool take_item(struct reader *reader, struct list *list, const struct text_line *line,
                      struct node *array)
{
    struct node item = node_of(TOON_NULL);
    reader->at = line + 1;
    list->parted |= list->count++ > 0 && line->after_blank;
    bool read = read_item(reader, list, line, &item);
    const struct text_line *const next = reader_peek(reader);
    if (read && next && next->indent > line->indent &&
        (!next->after_blank || next->kind != HEADING_NONE))
        read = reader_fail(reader, next, "this line is not a field or an item");
    if (read && list->marker == MARKER_NONE && is_bare(&item) &&
        span_find(line->text, list->heading->delimiter) && !span_search(line->text, span_of(", ")))
        read = reader_fail(reader, line, "the rows' header has no column names");
    if (read && list->heading->kind == HEADING_TABLE && !span_find(list->heading->fields, '{') &&
        (item.type != TOON_OBJECT || item.length * 2 <= list->heading->width))
        read = reader_fail(reader, line, "it lacks the columns of its header");
    if (!read)
        reader_skip(reader, line->indent);
    const bool is_last = reader->at == reader->lines.end;
    read = read && (!is_last || check_last_item(reader, list, array, &item));
    item.origin = line;
    if (read)
        return tree_append(reader->tree, array, item);
    if (tree_failed(reader->tree) ||
        (item.type != TOON_OBJECT && !(is_last && reader->lines.end[-1].unended)))
        return false;
    list->sample = list->sample.length > 0 ? list->sample : item;
    reader->stops_short |= is_last;
    reader_drop_faulty(reader, line, "a row");
    return true;
}

static uint32_t unit_of(const struct reader *reader, const struct list *list)
{
    enum { USUAL = 2 };
    const uint32_t step = list->first->indent - list->nesting.margin;
    if (list->marker == MARKER_BULLET)
        return (uint32_t)scan_count_characters(list->first->text.text,
                                               bullet_length(list->first->text));
    if (reader->options->decoding.indent > 0)
        return reader->options->decoding.indent;
    return list->first->indent > list->nesting.margin && step > USUAL ? step : USUAL;
}

bool read_list(struct reader *reader, const struct text_line *line, const struct heading *heading,
               struct nesting nesting, struct node *array)
{
    struct list list = { reader_peek(reader), heading, .nesting = nesting };
    const struct text_line *const outer_fault = reader->found.fault_line;
    bool read = true;
    *array = node_of(TOON_ARRAY);
    if (reader->depth >= TOON_MAX_DEPTH)
        return reader_fail_depth(reader, line);
    if (outer_fault)
        return false;
    if (list.first) {
        list.marker = marker_of(list.first);
        list.unit = unit_of(reader, &list);
    }
    reader->depth++;
    reader->arrays++;
    while (read && list.first && is_item(&list, reader_peek(reader)))
        read = take_item(reader, &list, reader_peek(reader), array);
    reader->arrays--;
    reader->depth--;
    if (heading->kind >= HEADING_ARRAY && (list.count > 0 || heading->counted))
        reader_holds(reader, list.count > 0 ? HOLDS_TABLE : HOLDS_ARRAY);
    if (!read)
        return false;
    const struct text_line *const next = reader_peek(reader);
    if (next && list.marker && !heading->counted && marker_of(next) == list.marker &&
        next->indent == list.first->indent)
        reader_drop(reader, next, "a row", "it stands apart from the list");
    if (list.count > 0 && (list.marker != MARKER_HYPHEN || list.first->indent <= nesting.margin ||
                           heading->kind == HEADING_TABLE))
        reader_note(reader, NOTE_MENDED, list.first, "the list is not written as indented hyphens");
    return finish_array(reader, line, heading, list.count, list.sample, array);
}
