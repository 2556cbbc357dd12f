/* Objects and arrays, each in the form that the survey found for it. */
#include "json/walk.h"
#include "toon/encode/encoder.h"
#include "toon/encode/spec3.h"

/* Goes through an object's members, each key once, with its last value. */
struct members {
    struct key_set *keys;
    const struct note *repeating; /* the object's note, if it repeats a key */
    uint64_t outer_pin;
    uint64_t count;
};

static bool encode_container(struct encoder *encoder, struct spot spot, enum position_kind kind);

bool encoder_input_changed(struct encoder *encoder)
{
    return error_set(encoder->reader.input.error, TOON_EIO, "the input changed while it was read");
}

bool encode_traced_scalar(struct encoder *encoder, char first)
{
    struct stencil_mark read = { .start = input_offset(&encoder->reader.input) };
    struct stencil_mark written = { .start = output_offset(&encoder->writer.output) };
    struct event value;
    if (!json_read_scalar(&encoder->reader, first, &value))
        return false;
    write_scalar(&encoder->writer, value);
    read.end = input_offset(&encoder->reader.input);
    written.end = output_offset(&encoder->writer.output);
    replay_mark(&encoder->replay, read, written);
    return true;
}

static struct spot inside(struct spot spot, bool indented)
{
    return (struct spot){ (uint16_t)(spot.depth + 1), (uint16_t)(spot.level + indented), spot.way,
                          false };
}

ALWAYS_INLINE bool is_in_part(const struct encoder *encoder, uint64_t start)
{
    return start >= encoder->part_start && start < encoder->part_end;
}

ALWAYS_INLINE const struct note *known_note(struct encoder *encoder, uint64_t start)
{
    return notes_find(is_in_part(encoder, start) ? &encoder->part.notes : &encoder->whole.notes,
                      start);
}

static NEVER_INLINE bool survey_part(struct encoder *encoder, struct spot spot)
{
    struct input *const input = &encoder->reader.input;
    const uint64_t outer = input_pin(input);
    encoder->part_start = input_offset(input);
    const bool surveyed = survey_container(&encoder->part, spot.depth, spot.way);
    encoder->part_end = input_offset(input);
    input_unpin(input, outer);
    return surveyed && input_seek(input, encoder->part_start);
}

/* Whether the container that comes next lacks a note only because the survey left it out. */
ALWAYS_INLINE bool is_unsurveyed(const struct encoder *encoder, struct spot spot, uint64_t start)
{
    return (start >= encoder->whole.horizon || spot.skimmed) && !is_in_part(encoder, start);
}

/* *note is NULL for a container that needs none. */
ALWAYS_INLINE bool find_note(struct encoder *encoder, struct spot spot, const struct note **note)
{
    const uint64_t start = input_offset(&encoder->reader.input);
    *note = known_note(encoder, start);
    if (LIKELY(*note || !is_unsurveyed(encoder, spot, start)))
        return true;
    if (!survey_part(encoder, spot))
        return false;
    *note = known_note(encoder, start);
    return true;
}

/* Jumps where a note allows, or nested repeats would scan their contents once a level. */
static bool pass_value(struct encoder *encoder, size_t depth)
{
    struct json_reader *const reader = &encoder->reader;
    const struct note *const note = known_note(encoder, input_offset(&reader->input));
    return note ? input_seek(&reader->input, note->end) : json_skip_value(reader, depth);
}

static NEVER_INLINE bool locate_last_values(struct encoder *encoder, struct key_set *keys,
                                            size_t depth)
{
    struct json_reader *const reader = &encoder->reader;
    enum json_step step = json_next(reader, '}', true);
    for (; step == JSON_MORE; step = json_next(reader, '}', false)) {
        struct key *const key = json_read_key(reader, keys);
        if (!key)
            return false;
        json_peek(reader);
        key->value = input_offset(&reader->input);
        if (!pass_value(encoder, depth))
            return false;
    }
    return step == JSON_DONE;
}

ALWAYS_INLINE bool members_open(struct encoder *encoder, struct members *members,
                                const struct note *note, struct spot member)
{
    *members = (struct members){ key_memory_enter(&encoder->reader.keys, member.depth, member.way),
                                 note && note->repeats ? note : NULL, 0, 0 };
    if (!members->keys)
        return error_memory(encoder->reader.input.error);
    if (LIKELY(!members->repeating))
        return true;
    members->outer_pin = input_pin(&encoder->reader.input);
    return locate_last_values(encoder, members->keys, member.depth);
}

/* The survey has looked for repeats, so this key needs no hash and no place in a set. */
static NEVER_INLINE const struct key *read_passing_key(struct encoder *encoder)
{
    struct buffer *const copy = &encoder->passing_text;
    struct event text;
    if (!json_read_raw_key(&encoder->reader, &text))
        return NULL;
    copy->length = 0;
    if (!buffer_append(copy, text.text, text.length)) {
        error_memory(encoder->reader.input.error);
        return NULL;
    }
    key_describe(&encoder->passing_key, text.text, text.length);
    encoder->passing_key.text = copy->bytes;
    return &encoder->passing_key;
}

ALWAYS_INLINE enum json_step members_next(struct encoder *encoder, struct members *members,
                                          const struct key **key)
{
    struct json_reader *const reader = &encoder->reader;
    if (UNLIKELY(members->repeating)) {
        if (members->count == members->keys->count) {
            input_unpin(&reader->input, members->outer_pin);
            return input_seek(&reader->input, members->repeating->end) ? JSON_DONE : JSON_FAILED;
        }
        *key = members->keys->keys + members->count++;
        return input_seek(&reader->input, (*key)->value) ? JSON_MORE : JSON_FAILED;
    }
    const enum json_step step = json_next(reader, '}', members->count == 0);
    if (step != JSON_MORE)
        return step;
    *key = LIKELY(members->count++ < KEYS_WORTH_EXPECTING) ? json_read_key(reader, members->keys)
                                                           : read_passing_key(encoder);
    return *key ? JSON_MORE : JSON_FAILED;
}

ALWAYS_INLINE bool write_container_key(struct toon_writer *writer, const struct key *key,
                                       bool array, size_t level)
{
    write_line_start(writer, level);
    write_key(writer, key);
    return LIKELY(!writer->spec3) ||
           spec3_check_key(key, array ? KEY_OF_ARRAY : KEY_OF_FIELD, writer->output.error);
}

/* Reads the value first, since it decides how the key is written. */
static NEVER_INLINE bool encode_spec3_pair(struct encoder *encoder, const struct key *key,
                                           char first)
{
    struct toon_writer *const writer = &encoder->writer;
    struct event value;
    if (!json_read_scalar(&encoder->reader, first, &value))
        return false;
    if (value.type == TOON_STRING && spec3_needs_quoted_key(value))
        write_quoted_key(writer, key);
    else
        write_key(writer, key);
    if (!spec3_check_key(key, KEY_OF_FIELD, writer->output.error))
        return false;
    write_pair(writer, ':', ' ');
    write_scalar(writer, value);
    return true;
}

ALWAYS_INLINE bool encode_field(struct encoder *encoder, const struct key *key, struct spot spot)
{
    struct toon_writer *const writer = &encoder->writer;
    const char first = json_peek(&encoder->reader);
    if (json_is_container(first))
        return write_container_key(writer, key, first == '[', spot.level) &&
               encode_container(encoder, spot, IN_FIELD);
    write_line_start(writer, spot.level);
    if (UNLIKELY(writer->spec3))
        return encode_spec3_pair(encoder, key, first);
    write_key(writer, key);
    write_pair(writer, ':', ' ');
    return encode_scalar(encoder, first);
}

static NEVER_INLINE bool encode_fields(struct encoder *encoder, const struct note *note,
                                       struct spot field)
{
    struct members members;
    if (!members_open(encoder, &members, note, field))
        return false;
    const uint8_t way = field.way;
    const struct key *key = NULL;
    enum json_step step;
    while ((step = members_next(encoder, &members, &key)) == JSON_MORE) {
        field.way = key_way(way, members.keys);
        if (!encode_field(encoder, key, field))
            return false;
    }
    key_memory_leave(members.keys);
    return step == JSON_DONE;
}

static bool check_count(struct encoder *encoder, enum json_step step, bool as_surveyed)
{
    return step == JSON_DONE && (as_surveyed || encoder_input_changed(encoder));
}

static NEVER_INLINE bool encode_entries(struct encoder *encoder, const struct note *note,
                                        struct spot entry)
{
    struct toon_writer *const writer = &encoder->writer;
    struct members members;
    if (!members_open(encoder, &members, note, entry))
        return false;
    write_count(writer, note->count, true);
    const struct key *key = NULL;
    enum json_step step;
    while ((step = members_next(encoder, &members, &key)) == JSON_MORE) {
        if (members.count == 1 && !encode_field_list(encoder, entry.depth))
            return false;
        write_line_start(writer, entry.level);
        write_key(writer, key);
        write_pair(writer, ':', ' ');
        if (!encode_row(encoder, note->shuffled, entry.depth))
            return false;
    }
    key_memory_leave(members.keys);
    return check_count(encoder, step, members.count == note->count);
}

static bool encode_object(struct encoder *encoder, const struct note *note, struct spot spot,
                          enum position_kind kind)
{
    struct toon_writer *const writer = &encoder->writer;
    if (note && note->form == AS_TABLE && kind != IN_LIST) {
        writer->line_is_open = false;
        return encode_entries(encoder, note, inside(spot, true));
    }
    write_object_start(writer, kind, kind == IN_LIST && json_peek(&encoder->reader) == '}');
    return encode_fields(encoder, note, inside(spot, kind != AT_ROOT));
}

/* Returns how many there were: 0 only on failure. */
ALWAYS_INLINE uint64_t encode_inline_values(struct encoder *encoder, char closer)
{
    for (uint64_t count = 1;; count++) {
        if (!encode_scalar(encoder, json_peek(&encoder->reader)))
            return 0;
        const enum json_step step = json_next(&encoder->reader, closer, false);
        if (step != JSON_MORE)
            return step == JSON_DONE ? count : 0;
        output_byte(&encoder->writer.output, encoder->writer.delimiter);
    }
}

static bool encode_short_array(struct encoder *encoder)
{
    _Static_assert(SHORT_ARRAY_BYTES * 3 + SHORT_ARRAY_COUNT * 32 < OUTPUT_STRETCH,
                   "escapes can triple in length, and each number can grow to 21 digits");
    struct output *const output = &encoder->writer.output;
    output_begin_stretch(output);
    char *const header = output->at;
    const bool declared = encoder->writer.delimiter != ',';
    header[0] = '[';
    header[2] = encoder->writer.delimiter;
    memcpy(header + 2 + declared, "]: ", 4);
    output->at = header + 5 + declared;
    const uint64_t count = encode_inline_values(encoder, ']');
    header[1] = (char)('0' + count % 10);
    return count > 0 && (count <= SHORT_ARRAY_COUNT || encoder_input_changed(encoder));
}

/* For after each item or row. Returns how many more it wrote. */
ALWAYS_INLINE uint64_t encode_alike(struct encoder *encoder, const struct note *note, char closer)
{
    if (note->count < STENCIL_LONG_ARRAY)
        return 0;
    return replay_items(&encoder->replay, &encoder->reader, &encoder->writer,
                        note->start + (closer != JSON_SEQUENCE));
}

static NEVER_INLINE bool encode_items(struct encoder *encoder, const struct note *note, char closer,
                                      struct spot item)
{
    struct json_reader *const reader = &encoder->reader;
    item.skimmed = note->skimmed;
    uint64_t count = 0;
    enum json_step step = JSON_MORE;
    for (; step == JSON_MORE; step = json_next(reader, closer, false), count++) {
        write_item_start(&encoder->writer, item.level);
        const char first = json_peek(reader);
        if (!(json_is_container(first) ? encode_container(encoder, item, IN_LIST)
                                       : encode_scalar(encoder, first)))
            return false;
        count += encode_alike(encoder, note, closer);
    }
    return check_count(encoder, step, count == note->count);
}

static NEVER_INLINE bool encode_rows(struct encoder *encoder, const struct note *note, char closer,
                                     struct spot row)
{
    if (!encode_field_list(encoder, row.depth))
        return false;
    uint64_t count = 0;
    enum json_step step = JSON_MORE;
    for (; step == JSON_MORE; step = json_next(&encoder->reader, closer, false), count++) {
        write_line_start(&encoder->writer, row.level);
        if (!encode_row(encoder, note->shuffled, row.depth))
            return false;
        count += encode_alike(encoder, note, closer);
    }
    return check_count(encoder, step, count == note->count);
}

ALWAYS_INLINE bool encode_array(struct encoder *encoder, const struct note *note, char closer,
                                struct spot element, enum position_kind kind)
{
    struct toon_writer *const writer = &encoder->writer;
    const enum json_step step = json_next(&encoder->reader, closer, true);
    writer->line_is_open = false;
    if (step != JSON_MORE) {
        write_empty_array(writer, kind);
        return check_count(encoder, step, !note || note->count == 0);
    }
    if (!note)
        return encode_short_array(encoder);
    write_count(writer, note->count, false);
    if (note->form == AS_TABLE && kind != IN_LIST)
        return encode_rows(encoder, note, closer, element);
    output_byte(&writer->output, ':');
    if (note->form != AS_PLAIN)
        return encode_items(encoder, note, closer, element);
    output_byte(&writer->output, ' ');
    return encode_inline_values(encoder, closer) == note->count || encoder_input_changed(encoder);
}

static bool encode_container(struct encoder *encoder, struct spot spot, enum position_kind kind)
{
    const struct note *note;
    if (UNLIKELY(spot.depth >= TOON_MAX_DEPTH))
        return encoder_input_changed(encoder);
    const bool object = *encoder->reader.input.at == '{';
    if (!find_note(encoder, spot, &note))
        return false;
    json_enter(&encoder->reader);
    return object ? encode_object(encoder, note, spot, kind)
                  : encode_array(encoder, note, ']', inside(spot, true), kind);
}

static bool encode_root_scalar(struct encoder *encoder, char first)
{
    struct event value;
    if (!json_read_scalar(&encoder->reader, first, &value))
        return false;
    write_root_scalar(&encoder->writer, value);
    return true;
}

static bool encode_root(struct encoder *encoder, const struct key *name)
{
    const struct spot root = { 0 };
    if (name)
        return encode_field(encoder, name, root);
    const char first = json_peek(&encoder->reader);
    return json_is_container(first) ? encode_container(encoder, root, AT_ROOT)
                                    : encode_root_scalar(encoder, first);
}

bool encode_document(struct encoder *encoder, const struct note *sequence, bool as_array,
                     const struct key *name)
{
    if (!as_array)
        return encode_root(encoder, name) &&
               (json_next(&encoder->reader, JSON_SEQUENCE, false) == JSON_DONE ||
                encoder_input_changed(encoder));
    if (name && !write_container_key(&encoder->writer, name, true, 0))
        return false;
    return encode_array(encoder, sequence, JSON_SEQUENCE, (struct spot){ .level = 1 },
                        name ? IN_FIELD : AT_ROOT);
}
