#include "toon/decode/header.h"

#include "base/place.h"
#include "toon/decode/lexeme.h"
#include "toon/decode/lines.h"

/* A field list that is whole in the window. */
struct field_list {
    struct decoder *decoder;
    struct header *header;
    const char *at, *end;
};

enum line_kind header_classify(struct decoder *decoder, size_t *key_length)
{
    *key_length = 0;
    if (!line_find(decoder, ':', '[', key_length))
        return LINE_FAILED;
    size_t colon = *key_length;
    if (decoder->input.at[colon] == '[' && !line_find(decoder, ':', ':', &colon))
        return LINE_FAILED;
    if (decoder->input.at[colon] != ':')
        return LINE_SCALAR;
    return colon == *key_length ? LINE_FIELD : LINE_HEADER;
}

static bool is_delimiter(char byte)
{
    return byte == ',' || byte == '\t' || byte == '|';
}

static const char *name_end(const char *at, const char *end)
{
    for (bool quoted = false; at < end; at++) {
        if (*at == '"')
            quoted = !quoted;
        else if (quoted)
            at += *at == '\\' && at + 1 < end;
        else if (*at == '{' || *at == '}' || is_delimiter(*at))
            break;
    }
    return at;
}

static struct key *add_column(struct field_list *list, size_t group, const char *name,
                              size_t length)
{
    struct decoder *const decoder = list->decoder;
    struct key_set *const keys = decoder->columns.groups + group;
    struct event text = { 0 };
    if (!lexeme_parse_key(decoder, name, length, &text))
        return NULL;
    const size_t count = keys->count;
    struct key *const column = decoder->options.lenient
                                   ? key_set_add_even_if_repeated(keys, text.text, text.length)
                                   : key_set_add(keys, text.text, text.length);
    if (!column) {
        error_memory(decoder->input.error);
        return NULL;
    }
    if (keys->count == count) {
        place_fail(&decoder->input, name, "duplicate field '%.*s' in the header",
                   error_quotable(column->text, column->length), column->text);
        return NULL;
    }
    column->quoted = *name == '"';
    column->value = 0;
    return column;
}

static bool read_group(struct field_list *list, size_t depth);

static bool read_entry(struct field_list *list, size_t group, size_t depth)
{
    struct input *const input = &list->decoder->input;
    const char *const name = scan_past_spaces(list->at);
    list->at = name_end(name, list->end);
    const bool nested = *list->at == '{';
    const char *end = list->at;
    while (end > name && end[-1] == ' ')
        end--;
    if (end == name)
        return place_fail(input, name, "a field in the header has no name");
    if (nested && end < list->at)
        return place_fail(input, end, "a space between a field and its group");
    struct key *const column = add_column(list, group, name, (size_t)(end - name));
    if (!column)
        return false;
    if (!nested) {
        list->header->leaves++;
        return true;
    }
    column_set_group(column, list->decoder->columns.count);
    if (!read_group(list, depth + 1))
        return false;
    list->at = scan_past_spaces(list->at);
    return true;
}

static bool read_group(struct field_list *list, size_t depth)
{
    struct input *const input = &list->decoder->input;
    const size_t group = list->decoder->columns.count;
    if (depth > TOON_MAX_DEPTH)
        return place_too_deep(input, list->at);
    if (!columns_add_group(&list->decoder->columns))
        return error_memory(input->error);
    do {
        list->at++;
        if (!read_entry(list, group, depth))
            return false;
    } while (*list->at == list->header->delimiter);
    if (is_delimiter(*list->at)) {
        place_fail(input, list->at, "this delimiter is not the one that the brackets declare");
        return error_hint(input->error, "a pipe or a tab is declared after the count: [2|]{a|b}");
    }
    if (*list->at != '}')
        return place_fail(input, list->at, "expected '}' to close the field list");
    list->at++;
    return true;
}

/* Returns how many bytes the bracket and the count take, or 0. */
static size_t read_count(struct input *input, uint64_t *count)
{
    const char *const digits = input->at + 1;
    size_t length = 0;
    for (*count = 0; is_digit(digits[length]); length++)
        *count =
            *count < UINT64_MAX / 10 ? *count * 10 + (uint64_t)(digits[length] - '0') : UINT64_MAX;
    if (length == 1 || (length > 1 && digits[0] != '0'))
        return length + 1;
    place_fail(input, digits, "a header needs a count here: digits, with no sign or leading zero");
    if (digits[0] == '#' && is_digit(digits[1]))
        error_hint(input->error, "[#N] is the length marker of an older dialect, TOON 1");
    error_hint(input->error, "if the bracket is part of a key or a value, quote it");
    return 0;
}

/* Brings the field list that opens at `offset` into the window, with the byte after it. */
static bool read_field_list(struct decoder *decoder, size_t depth, struct header *header,
                            size_t *offset)
{
    struct input *const input = &decoder->input;
    size_t end = *offset + 1;
    for (size_t open = 1; open > 0; end++) {
        if (!line_find(decoder, '{', '}', &end))
            return false;
        if (input->at[end] != '{' && input->at[end] != '}')
            return place_fail(input, input->at + *offset, "this field list is not closed");
        open = input->at[end] == '{' ? open + 1 : open - 1;
    }
    if (!input_ensure(input, end + 1))
        return false;
    struct field_list list = { decoder, header, input->at + *offset, input->at + end };
    *offset = end;
    columns_restart(&decoder->columns);
    return read_group(&list, depth + 2);
}

bool header_read_slowly(struct decoder *decoder, size_t depth, struct header *header)
{
    struct input *const input = &decoder->input;
    *header = (struct header){ .delimiter = ',' };
    size_t offset = read_count(input, &header->count);
    if (offset == 0 || !input_ensure(input, offset + strlen(":|]{")))
        return false;
    header->keyed = input->at[offset] == ':';
    offset += header->keyed;
    if (input->at[offset] == '\t' || input->at[offset] == '|')
        header->delimiter = input->at[offset++];
    if (input->at[offset] != ']') {
        place_fail(input, input->at + offset, "expected ']' after the count");
        return input->at[offset] == ',' && input->at[offset + 1] == ']' &&
               error_hint(input->error, "[N,] names the comma, as an older dialect did");
    }
    if (input->at[++offset] == '{' && !read_field_list(decoder, depth, header, &offset))
        return false;
    if (input->at[offset] != ':')
        return place_fail(input, input->at + offset, "expected ':' to end the header");
    if (header->keyed && header->leaves == 0)
        return place_fail(input, input->at + offset, "a keyed header needs a field list");
    input->at += offset + 1;
    return true;
}
