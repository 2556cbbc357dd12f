#include "fit/reader.h"

#include "base/utf8.h"
#include "fit/score.h"
#include "fit/select.h"

/* What is held at once, unless the budget calls for more. */
#define SMALLEST_WINDOW BUFFER_SIZE(4 << 20, 16 << 10)
#define FEWEST_UNITS BUFFER_SIZE(32 << 10, 512)
#define FEWEST_VALUES BUFFER_SIZE(280000, 16000)
#define FEWEST_SURVIVING_BYTES BUFFER_SIZE(64 << 10, 256)

enum { LARGEST_BUDGET = 1 << 23, UNITS_A_TOKEN = 4, SURVIVING_BYTES_A_TOKEN = 24 };

static size_t at_least(size_t least, size_t size)
{
    return size > least ? size : least;
}

bool fit_reader_open(struct fit_reader *reader, struct document *document,
                     struct toon_source source)
{
    const uint64_t most = document->options->max_tokens;
    const size_t budget = most < LARGEST_BUDGET ? (size_t)most : LARGEST_BUDGET;
    *reader = (struct fit_reader){
        .document = document,
        .cleaner.source = source,
        .window = at_least(SMALLEST_WINDOW, budget * LONGEST_TOKEN),
        .most_units = at_least(FEWEST_UNITS, budget * UNITS_A_TOKEN),
        .most_values = at_least(FEWEST_VALUES, budget * UNITS_A_TOKEN),
        .surviving_bytes = at_least(FEWEST_SURVIVING_BYTES, budget * SURVIVING_BYTES_A_TOKEN),
    };
    return cleaner_read(&reader->cleaner, &reader->text, reader->window + 1, document->error);
}

void fit_reader_close(struct fit_reader *reader)
{
    buffer_free(&reader->cleaner.raw);
    buffer_free(&reader->text);
    buffer_free(&reader->survivors);
}

static struct span first_window(const struct fit_reader *reader)
{
    struct span text = { reader->text.bytes, reader->text.length };
    span_take(&text, UTF8_BOM);
    return text;
}

bool fit_reader_find_json(struct fit_reader *reader)
{
    return !reader->cleaner.ended || find_blocks(&reader->document->tree, first_window(reader),
                                                 reader->most_values, &reader->blocks);
}

bool fit_reader_has_only_json(const struct fit_reader *reader)
{
    const struct span text = first_window(reader);
    return reader->blocks.count == 1 && text.length == reader->blocks.found->text.length &&
           !span_starts(span_trim(text), "data:");
}

/* Makes room in a long input by keeping only what might still be chosen. */
static bool thin(struct fit_reader *reader)
{
    struct document *const document = reader->document;
    struct unit *const units = document->units;
    find_headings(document_lines(document));
    if (!score_units(document))
        return false;
    select_survivors(document, reader->surviving_bytes);
    struct buffer survivors = { 0 };
    size_t bytes = 0, count = 1;
    for (size_t i = 1; i < document->count; i++)
        bytes += units[i].kept && units[i].role != ROLE_VALUE ? units[i].length : 0;
    if (!buffer_reserve(&survivors, bytes + 1))
        return error_memory(document->error);
    for (size_t i = 1, previous = 0; i < document->count; i++) {
        if (!units[i].kept)
            continue;
        struct unit *const unit = units + count++;
        *unit = units[i];
        unit->follows &= previous + 1 == i;
        previous = i;
        if (unit->role != ROLE_VALUE) {
            unit->text = memcpy(survivors.bytes + survivors.length, unit->text, unit->length);
            survivors.length += unit->length;
        }
    }
    reader->has_thinned |= count < document->count;
    document->count = count;
    buffer_free(&reader->survivors);
    reader->survivors = survivors;
    return !error_failed(document->error);
}

static bool add_lines(struct fit_reader *reader, struct span *text, bool complete)
{
    struct document *const document = reader->document;
    while (split_lines(document, &reader->splitter, text, complete, reader->most_units) &&
           text->length > 0 && document->count >= reader->most_units && thin(reader))
        ;
    return !error_failed(document->error);
}

static bool segment_whole(struct fit_reader *reader, struct span text)
{
    const struct blocks *const blocks = &reader->blocks;
    for (const struct json_block *block = blocks->found; block < blocks->found + blocks->count;
         block++) {
        struct span before = span_between(text.text, block->text.text);
        if (!add_lines(reader, &before, true) ||
            !document_add(reader->document, (struct unit){ .node = block->value,
                                                           .item_lines = block->item_lines,
                                                           .number = reader->splitter.lines + 1,
                                                           .lines = block->lines,
                                                           .role = ROLE_VALUE,
                                                           .follows = true }))
            return false;
        reader->splitter.lines += block->lines;
        text = span_between(span_end(block->text), span_end(text));
    }
    return add_lines(reader, &text, true);
}

static bool segment_stream(struct fit_reader *reader, struct span text)
{
    while (add_lines(reader, &text, reader->cleaner.ended) && !reader->cleaner.ended &&
           thin(reader)) {
        memmove(reader->text.bytes, text.text, text.length);
        buffer_set_length(&reader->text, text.length);
        if (!cleaner_read(&reader->cleaner, &reader->text, reader->window, reader->document->error))
            return false;
        cleaner_drop_spelled_colour(&reader->cleaner, &reader->text);
        text = (struct span){ reader->text.bytes, reader->text.length };
    }
    return !error_failed(reader->document->error);
}

bool fit_reader_segment(struct fit_reader *reader)
{
    if (reader->blocks.count == 0)
        cleaner_drop_spelled_colour(&reader->cleaner, &reader->text);
    return document_add(reader->document, (struct unit){ .role = ROLE_VALUE, .first = 1 }) &&
           (reader->cleaner.ended ? segment_whole : segment_stream)(reader, first_window(reader));
}
