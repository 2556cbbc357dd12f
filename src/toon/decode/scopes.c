/* The structure of a document: which lines belong to which object or array. */
#include <inttypes.h>

#include "base/place.h"
#include "toon/decode/foreign.h"
#include "toon/decode/lexeme.h"
#include "toon/decode/lines.h"
#include "toon/decode/rows.h"

/* An array or a keyed table, while its lines are counted. */
struct counted {
    struct header header;
    struct bookmark mark;
    uint64_t count;
    uint64_t comments_before, misplaced_before;
};

static bool decode_object(struct decoder *decoder, const struct key *key, struct scope fields,
                          bool on_hyphen_line);
static bool decode_headed(struct decoder *decoder, const struct key *key, struct scope scope);

/* The scope of what follows a line that opened a container. */
ALWAYS_INLINE struct scope inside(const struct decoder *decoder, struct scope scope)
{
    const bool jumps = decoder->options.lenient && decoder->level > scope.level;
    return (struct scope){ jumps ? decoder->level : scope.level + 1, (uint16_t)(scope.depth + 1),
                           scope.way };
}

static bool refuse_blank_line(struct decoder *decoder)
{
    place_fail_at_bookmark(&decoder->input, &decoder->blank,
                           "a blank line inside an array or table");
    error_hint(decoder->input.error, "remove it");
    return decoder_forgive(decoder);
}

/* Checks a line that is at least as deep as the scope that takes it. */
ALWAYS_INLINE bool admit_line(struct decoder *decoder, int64_t level)
{
    if (UNLIKELY(decoder->follows_blank) && decoder->open_spans > 0 && !decoder->options.lenient &&
        !refuse_blank_line(decoder))
        return false;
    return LIKELY(decoder->level == level) || line_refuse_level(decoder, level);
}

static bool give_empty(struct decoder *decoder, const struct key *key, struct scope scope,
                       enum toon_event_type type)
{
    if (scope.depth >= TOON_MAX_DEPTH)
        return place_too_deep(&decoder->input, decoder->input.at);
    return decoder_give(decoder, key, event_mark(type)) &&
           decoder_give(decoder, NULL,
                        event_mark(type == TOON_ARRAY ? TOON_ARRAY_END : TOON_OBJECT_END));
}

/* A value that takes the rest of its line: a scalar, or `[]`. */
ALWAYS_INLINE bool decode_lone_value(struct decoder *decoder, const struct key *key,
                                     struct scope scope)
{
    const bool bracket = *decoder->input.at == '[';
    struct event value;
    if (!lexeme_read_value(decoder, NO_DELIMITER, NO_DELIMITER, &value))
        return false;
    if (UNLIKELY(bracket) && value.length == 2 && value.text[1] == ']')
        return give_empty(decoder, key, scope, TOON_ARRAY) && line_next(decoder);
    return decoder_give(decoder, key, value) && line_next(decoder);
}

static NEVER_INLINE const struct key *read_field_key(struct decoder *decoder, struct key_set *keys)
{
    struct input *const input = &decoder->input;
    size_t length;
    const enum line_kind kind = header_classify(decoder, &length);
    if (kind == LINE_SCALAR)
        foreign_refuse_line(decoder, "expected a key and a colon");
    else if (kind == LINE_HEADER && length == 0)
        place_fail(input, input->at, "a header among fields needs a key");
    else if (kind == LINE_HEADER && strchr(" \t", input->at[length - 1]) && input->at[length - 1])
        place_fail(input, input->at + length - 1, "white space between a key and its header");
    return error_failed(input->error) ? NULL : lexeme_read_key(decoder, keys, length);
}

/* Where the key that the object is expected to have next ends, if it is there. */
ALWAYS_INLINE const char *match_field_key(const struct decoder *decoder, const struct key *expected)
{
    const char *const end = expected ? lexeme_match_key(decoder->input.at, expected) : NULL;
    return end && (*end == ':' || header_is_short(end)) ? end : NULL;
}

ALWAYS_INLINE bool decode_field(struct decoder *decoder, struct key_set *keys, struct scope scope)
{
    const struct key *key = key_set_expected(keys);
    const char *const end = match_field_key(decoder, key);
    if (LIKELY(end)) {
        key_set_accept_expected(keys);
        decoder->input.at = end;
    } else if (!(key = read_field_key(decoder, keys))) {
        return false;
    }
    scope.way = key_way(scope.way, keys);
    if (*decoder->input.at == '[')
        return decode_headed(decoder, key, scope);
    decoder->input.at++;
    if (!line_ends(decoder))
        return decode_lone_value(decoder, key, scope);
    if (UNLIKELY(scope.depth >= TOON_MAX_DEPTH))
        return place_too_deep(&decoder->input, decoder->input.at);
    return line_next(decoder) && decode_object(decoder, key, inside(decoder, scope), false);
}

static bool decode_object(struct decoder *decoder, const struct key *key, struct scope fields,
                          bool on_hyphen_line)
{
    struct key_set *const keys = key_memory_enter(&decoder->keys, fields.depth, fields.way);
    if (!keys)
        return error_memory(decoder->input.error);
    if (!decoder_give(decoder, key, event_mark(TOON_OBJECT)))
        return false;
    if (on_hyphen_line) {
        decoder->level = fields.level;
        decoder->follows_blank = false;
    }
    while (decoder->level >= fields.level)
        if (UNLIKELY(!admit_line(decoder, fields.level) || !decode_field(decoder, keys, fields)) &&
            !line_recover(decoder, fields.level))
            return false;
    key_memory_leave(keys);
    return decoder_give(decoder, NULL, event_mark(TOON_OBJECT_END));
}

static bool decode_item_content(struct decoder *decoder, struct scope item)
{
    if (header_is_short(decoder->input.at))
        return decode_headed(decoder, NULL, item);
    size_t key_length;
    const enum line_kind kind = header_classify(decoder, &key_length);
    if (kind == LINE_FAILED)
        return false;
    if (kind == LINE_SCALAR)
        return decode_lone_value(decoder, NULL, item);
    if (kind == LINE_HEADER && key_length == 0)
        return decode_headed(decoder, NULL, item);
    if (item.depth >= TOON_MAX_DEPTH)
        return place_too_deep(&decoder->input, decoder->input.at);
    const struct scope fields = { item.level + 1, (uint16_t)(item.depth + 1), item.way };
    return decode_object(decoder, NULL, fields, true);
}

static NEVER_INLINE bool has_marker(struct input *input)
{
    input_ensure(input, sizeof "-\r\n" - 1);
    const char *next = input->at + 1;
    if (*input->at != '-' || *next == ' ')
        return *input->at == '-';
    next += *next == '\r';
    return *next == '\n' || next == input->end;
}

ALWAYS_INLINE bool decode_item(struct decoder *decoder, struct scope item)
{
    struct input *const input = &decoder->input;
    if (UNLIKELY(memcmp(input->at, "- ", 2) != 0) && !has_marker(input)) {
        decoder->misplaced_lines++;
        return place_fail(input, input->at, "expected a list item, which starts with '- '");
    }
    input->at++;
    if (line_ends(decoder))
        return give_empty(decoder, NULL, item, TOON_OBJECT) && line_next(decoder);
    return decode_item_content(decoder, item);
}

static bool decode_counted_lines(struct decoder *decoder, struct counted *counted,
                                 struct scope lines)
{
    const struct header *const header = &counted->header;
    struct key_set *const keys =
        header->keyed ? key_memory_enter(&decoder->keys, lines.depth, lines.way) : NULL;
    if (header->keyed && !keys)
        return error_memory(decoder->input.error);
    while (decoder->level >= lines.level) {
        bool read = admit_line(decoder, lines.level);
        decoder->open_spans += counted->count++ == 0;
        if (read && header->leaves == 0)
            read = decode_item(decoder, lines);
        else if (read)
            read = (keys ? decode_entry(decoder, header, keys) : decode_row(decoder, header)) &&
                   line_next(decoder);
        if (UNLIKELY(!read) && !line_recover(decoder, lines.level))
            return false;
    }
    decoder->open_spans -= counted->count > 0;
    if (keys)
        key_memory_leave(keys);
    return true;
}

static bool refuse_count(struct decoder *decoder, struct counted *counted, const char *what)
{
    struct input *const input = &decoder->input;
    if (decoder->options.lenient || decoder->misplaced_lines != counted->misplaced_before)
        return true;
    char declared[24] = "more";
    if (counted->header.count < UINT64_MAX)
        snprintf(declared, sizeof declared, "%" PRIu64, counted->header.count);
    place_fail_at_bookmark(input, &counted->mark,
                           "wrong count: the header declares %s %s%s, but there %s %" PRIu64,
                           declared, what, counted->header.count == 1 ? "" : "s",
                           counted->count == 1 ? "is" : "are", counted->count);
    if (decoder->comments != counted->comments_before && counted->count < counted->header.count)
        error_hint(input->error, "lines that start with # were read as comments; "
                                 "if they are rows of a 3.x file, use --spec 3");
    error_hint(input->error, counted->count < counted->header.count
                                 ? "correct the count, unless the input was cut short"
                                 : "correct the count");
    return decoder_forgive(decoder);
}

ALWAYS_INLINE bool check_count(struct decoder *decoder, struct counted *counted, const char *what)
{
    return LIKELY(counted->count == counted->header.count) || refuse_count(decoder, counted, what);
}

ALWAYS_INLINE bool decode_counted(struct decoder *decoder, const struct key *key,
                                  struct scope scope, struct counted *counted)
{
    struct input *const input = &decoder->input;
    const struct header *const header = &counted->header;
    if (!header_read(decoder, scope.depth, &counted->header))
        return false;
    if (UNLIKELY(header->leaves > 0) && !key && scope.depth > 0)
        return place_fail_at_bookmark(input, &counted->mark, "a table in a list needs a key");
    if (!decoder_give(decoder, key, event_mark(header->keyed ? TOON_OBJECT : TOON_ARRAY)))
        return false;
    if (line_ends(decoder)) {
        if (!line_next(decoder) ||
            !decode_counted_lines(decoder, counted, inside(decoder, scope)) ||
            !check_count(decoder, counted, header->leaves > 0 ? "row" : "item"))
            return false;
    } else if (UNLIKELY(header->leaves > 0)) {
        return place_fail(input, input->at, "rows belong on the lines below their header");
    } else if (!(counted->count = decode_inline_values(decoder, header->delimiter)) ||
               !check_count(decoder, counted, "value") || !line_next(decoder)) {
        return false;
    }
    return decoder_give(decoder, NULL,
                        event_mark(header->keyed ? TOON_OBJECT_END : TOON_ARRAY_END));
}

static bool decode_headed(struct decoder *decoder, const struct key *key, struct scope scope)
{
    struct input *const input = &decoder->input;
    if (UNLIKELY(scope.depth >= TOON_MAX_DEPTH))
        return place_too_deep(input, input->at);
    struct counted counted;
    counted.count = 0;
    counted.comments_before = decoder->comments;
    counted.misplaced_before = decoder->misplaced_lines;
    input_add_bookmark(input, &counted.mark, input->at);
    const bool read = decode_counted(decoder, key, scope, &counted);
    input_remove_bookmark(input, &counted.mark);
    return read;
}

/* Only as the whole document is a line without a colon a value. */
static bool decode_root_scalar(struct decoder *decoder)
{
    struct input *const input = &decoder->input;
    const bool bracket = *input->at == '[';
    struct bookmark line;
    input_add_bookmark(input, &line, input->at);
    bool read = decode_lone_value(decoder, NULL, (struct scope){ 0 });
    if (read && decoder->level != LEVEL_AT_END && !bracket) {
        place_fail_at_bookmark(input, &line, "this line has no key and colon, yet more follow");
        read = decoder_forgive(decoder) &&
               decode_object(decoder, NULL, (struct scope){ .depth = 1 }, false);
    }
    input_remove_bookmark(input, &line);
    return read;
}

static bool decode_root(struct decoder *decoder)
{
    size_t key_length = 0;
    if (decoder->level != LEVEL_AT_END && !foreign_check_first_line(decoder))
        return false;
    const enum line_kind kind =
        decoder->level == 0 ? header_classify(decoder, &key_length) : LINE_FIELD;
    if (kind == LINE_FAILED)
        return false;
    if (kind == LINE_SCALAR)
        return decode_root_scalar(decoder);
    if (kind == LINE_HEADER && key_length == 0)
        return decode_headed(decoder, NULL, (struct scope){ 0 });
    return decode_object(decoder, NULL, (struct scope){ .depth = 1 }, false);
}

bool decode_document(struct decoder *decoder)
{
    if (!foreign_check_encoding(decoder) || !input_skip_bom(&decoder->input) ||
        !line_first(decoder) || !decode_root(decoder))
        return false;
    return decoder->level == LEVEL_AT_END ||
           foreign_refuse_line(decoder, "content after the end of the root value");
}
