/* The field list and the rows of a table. */
#include "json/walk.h"
#include "toon/encode/encoder.h"

static bool enter_object(struct encoder *encoder)
{
    if (UNLIKELY(json_peek(&encoder->reader) != '{'))
        return encoder_input_changed(encoder);
    json_enter(&encoder->reader);
    return true;
}

static bool learn_group(struct encoder *encoder, size_t depth)
{
    struct json_reader *const reader = &encoder->reader;
    struct columns *const columns = &encoder->columns;
    const size_t group = columns->count;
    if (depth >= TOON_MAX_DEPTH || !enter_object(encoder))
        return encoder_input_changed(encoder);
    if (!columns_add_group(columns))
        return error_memory(reader->input.error);
    enum json_step step = json_next(reader, '}', true);
    for (; step == JSON_MORE; step = json_next(reader, '}', false)) {
        struct key *const column = json_read_key(reader, columns->groups + group);
        if (!column)
            return false;
        const bool nested = json_peek(reader) == '{';
        column->value = 0;
        if (nested)
            column_set_group(column, columns->count);
        if (!(nested ? learn_group(encoder, depth + 1) : json_skip_value(reader, depth + 1)))
            return false;
    }
    return step == JSON_DONE &&
           (columns->groups[group].count > 0 || encoder_input_changed(encoder));
}

bool encode_field_list(struct encoder *encoder, size_t depth)
{
    struct input *const input = &encoder->reader.input;
    const uint64_t start = input_offset(input);
    const uint64_t outer = input_pin(input);
    columns_restart(&encoder->columns);
    const bool written =
        learn_group(encoder, depth) && write_field_list(&encoder->writer, &encoder->columns);
    input_unpin(input, outer);
    return written && input_seek(input, start);
}

ALWAYS_INLINE bool copy_cell(struct encoder *encoder)
{
    if (!encode_scalar(encoder, json_peek(&encoder->reader)))
        return false;
    write_cell_end(&encoder->writer);
    return true;
}

static NEVER_INLINE bool expect_key_slowly(struct encoder *encoder, const struct key *column)
{
    struct event key = { 0 };
    return (json_read_raw_key(&encoder->reader, &key) && key.length == column->length &&
            memcmp(key.text, column->text, key.length) == 0) ||
           encoder_input_changed(encoder);
}

static bool copy_ordered_cells(struct encoder *encoder, const struct key_set *group)
{
    struct json_reader *const reader = &encoder->reader;
    const struct key *const last = group->keys + group->count - 1;
    if (!enter_object(encoder))
        return false;
    for (const struct key *column = group->keys;; column++) {
        if (UNLIKELY(!json_match_key(reader, column)) && !expect_key_slowly(encoder, column))
            return false;
        if (UNLIKELY(column_is_group(column))
                ? !copy_ordered_cells(encoder, column_group(&encoder->columns, column))
                : !copy_cell(encoder))
            return false;
        if (UNLIKELY(json_next(reader, '}', false) != (column == last ? JSON_DONE : JSON_MORE)))
            return encoder_input_changed(encoder);
        if (column == last)
            return true;
    }
}

/* Gives each leaf the offset of its last value. A key or a value that fits no column is one
 * that a later repeat overrides. */
static bool locate_cells(struct encoder *encoder, struct key_set *group, size_t depth)
{
    struct json_reader *const reader = &encoder->reader;
    if (!enter_object(encoder))
        return false;
    size_t likely = 0;
    enum json_step step = json_next(reader, '}', true);
    for (; step == JSON_MORE; step = json_next(reader, '}', false)) {
        struct key *column = group->keys + likely;
        if (likely == group->count || !json_match_key(reader, column)) {
            struct event key = { 0 };
            if (!json_read_raw_key(reader, &key))
                return false;
            column = key_set_find(group, key.text, key.length);
        }
        likely = column ? (size_t)(column - group->keys) + 1 : 0;
        const bool nested = json_peek(reader) == '{' && column && column_is_group(column);
        if (column && !column_is_group(column))
            column->value = input_offset(&reader->input) << 1;
        if (!(nested ? locate_cells(encoder, column_group(&encoder->columns, column), depth + 1)
                     : json_skip_value(reader, depth + 1)))
            return false;
    }
    return step == JSON_DONE;
}

static bool copy_located_cells(struct encoder *encoder, struct key_set *group)
{
    for (struct key *column = group->keys; column < group->keys + group->count; column++) {
        if (column_is_group(column)) {
            if (!copy_located_cells(encoder, column_group(&encoder->columns, column)))
                return false;
            continue;
        }
        if (column->value == 0)
            return encoder_input_changed(encoder);
        if (!input_seek(&encoder->reader.input, column->value >> 1) || !copy_cell(encoder))
            return false;
        column->value = 0;
    }
    return true;
}

static bool copy_shuffled_cells(struct encoder *encoder, size_t depth)
{
    struct input *const input = &encoder->reader.input;
    const uint64_t outer = input_pin(input);
    const bool located = locate_cells(encoder, encoder->columns.groups, depth);
    const uint64_t end = input_offset(input);
    const bool copied = located && copy_located_cells(encoder, encoder->columns.groups);
    input_unpin(input, outer);
    return copied && input_seek(input, end);
}

bool encode_row(struct encoder *encoder, bool shuffled, size_t depth)
{
    if (!(shuffled ? copy_shuffled_cells(encoder, depth)
                   : copy_ordered_cells(encoder, encoder->columns.groups)))
        return false;
    write_row_end(&encoder->writer);
    return true;
}
