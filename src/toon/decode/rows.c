#include "toon/decode/rows.h"

#include "base/place.h"
#include "toon/decode/lexeme.h"
#include "toon/decode/lines.h"

struct row {
    const struct header *header;
    size_t cells;
    char other_stop; /* a colon in the first cell makes the line a field, not a row */
};

uint64_t decode_inline_values(struct decoder *decoder, char delimiter)
{
    for (uint64_t count = 1;; count++) {
        struct event value;
        if (!lexeme_read_value(decoder, delimiter, delimiter, &value) ||
            !decoder_give(decoder, NULL, value))
            return 0;
        if (*decoder->input.at != delimiter)
            return count;
        decoder->input.at++;
    }
}

static bool refuse_width(struct decoder *decoder, const struct row *row)
{
    struct input *const input = &decoder->input;
    const char delimiter = row->header->delimiter;
    if (*input->at == ':') {
        decoder->misplaced_lines++;
        place_fail(input, input->at, "a colon in the first cell makes this a field, not a row");
        return error_hint(input->error, "quote the cell, or indent the field less");
    }
    struct bookmark surplus;
    input_add_bookmark(input, &surplus, input->at);
    size_t cells = row->cells;
    for (size_t stop = 1; *input->at == delimiter; stop = 1, cells++) {
        if (!line_find(decoder, delimiter, delimiter, &stop))
            break;
        input->at += stop;
    }
    place_fail_at_bookmark(input, &surplus, "this row has %zu cell%s, but the header has %zu",
                           cells, cells == 1 ? "" : "s", row->header->leaves);
    input_remove_bookmark(input, &surplus);
    return cells > row->header->leaves &&
           error_hint(input->error, "a cell that holds the delimiter needs quotes");
}

static bool decode_group(struct decoder *decoder, const struct key *key,
                         const struct key_set *group, struct row *row)
{
    struct input *const input = &decoder->input;
    const char delimiter = row->header->delimiter;
    const struct key *const end = group->keys + group->count;
    if (!decoder_give(decoder, key, event_mark(TOON_OBJECT)))
        return false;
    for (const struct key *column = group->keys; column < end; column++) {
        if (UNLIKELY(column_is_group(column))) {
            if (!decode_group(decoder, column, column_group(&decoder->columns, column), row))
                return false;
            continue;
        }
        struct event cell;
        bool read;
        if (row->cells++ == 0) {
            read = lexeme_read_value(decoder, delimiter, row->other_stop, &cell);
        } else if (LIKELY(*input->at == delimiter)) {
            input->at++;
            read = lexeme_read_value(decoder, delimiter, delimiter, &cell);
        } else {
            row->cells--;
            return refuse_width(decoder, row);
        }
        if (!read || !decoder_give(decoder, column, cell))
            return false;
    }
    return decoder_give(decoder, NULL, event_mark(TOON_OBJECT_END));
}

static bool decode_cells(struct decoder *decoder, const struct key *key, struct row row)
{
    if (!decode_group(decoder, key, decoder->columns.groups, &row))
        return false;
    const char next = *decoder->input.at;
    return LIKELY(next != row.header->delimiter && next != ':') || refuse_width(decoder, &row);
}

bool decode_row(struct decoder *decoder, const struct header *header)
{
    return decode_cells(decoder, NULL, (struct row){ header, 0, ':' });
}

bool decode_entry(struct decoder *decoder, const struct header *header, struct key_set *keys)
{
    struct input *const input = &decoder->input;
    size_t colon = 0;
    if (!line_find(decoder, ':', ':', &colon))
        return false;
    if (input->at[colon] != ':')
        return place_fail(input, input->at, "a row of a keyed table needs a key and a colon");
    const struct key *const key = lexeme_read_key(decoder, keys, colon);
    if (!key)
        return false;
    input->at++;
    const struct row row = { header, 0, header->delimiter };
    return line_ends(decoder) ? refuse_width(decoder, &row) : decode_cells(decoder, key, row);
}
