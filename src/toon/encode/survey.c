#include "toon/encode/survey.h"

#include "base/hash_list.h"
#include "base/place.h"
#include "toon/encode/shape.h"

#define NOTE_BUDGET BUFFER_SIZE(128 << 10, 3)
#define LARGE_BYTES BUFFER_SIZE(256 << 10, 150)
#define MANY_KEYS BUFFER_SIZE(16 << 10, 6)

static const struct shape failed = { SHAPE_FAILED, SHAPE_UNORDERED };

static struct shape survey_array(struct survey *survey, size_t depth, uint8_t way);
static struct shape survey_object(struct survey *survey, size_t depth, uint8_t way);

static NEVER_INLINE bool trace_scalar(struct survey *survey, char first)
{
    const uint64_t start = input_offset(&survey->reader->input);
    struct event ignored;
    const bool read = json_read_scalar(survey->reader, first, &ignored);
    stencil_mark(&survey->stencil, start, input_offset(&survey->reader->input));
    return read;
}

ALWAYS_INLINE struct shape survey_value(struct survey *survey, size_t depth, uint8_t way)
{
    const char first = json_peek(survey->reader);
    if (json_is_container(first))
        return first == '{' ? survey_object(survey, depth + 1, way)
                            : survey_array(survey, depth + 1, way);
    struct event ignored;
    const bool read = UNLIKELY(survey->stencil.tracing)
                          ? trace_scalar(survey, first)
                          : json_read_scalar(survey->reader, first, &ignored);
    return read ? (struct shape){ SHAPE_SCALAR, SHAPE_UNORDERED } : failed;
}

static NEVER_INLINE bool make_room(struct survey *survey, size_t depth)
{
    struct input *const input = &survey->reader->input;
    struct notes *const notes = &survey->notes;
    if (depth > TOON_MAX_DEPTH)
        return place_too_deep(input, input->at);
    if (depth > survey->deepest)
        survey->deepest = depth;
    struct note *const items =
        array_grow(notes->items, &notes->capacity, notes->count + 1, sizeof *items);
    if (!items)
        return error_memory(input->error);
    notes->items = items;
    return true;
}

/* Keeps a place for the container's note, ahead of those of its contents. */
ALWAYS_INLINE bool enter(struct survey *survey, size_t depth)
{
    if (UNLIKELY(depth > survey->deepest || survey->notes.count == survey->notes.capacity) &&
        !make_room(survey, depth))
        return false;
    survey->notes.count++;
    json_enter(survey->reader);
    return true;
}

ALWAYS_INLINE void leave(struct survey *survey, size_t slot, struct note note, bool needed)
{
    struct notes *const notes = &survey->notes;
    const bool large = note.end - note.start > LARGE_BYTES;
    if (!needed && !large && notes->count == slot + 1) {
        notes->count = slot;
    } else if (survey->budgeted && !large && notes->count > NOTE_BUDGET) {
        notes->count = slot;
        survey->horizon = note.start < survey->horizon ? note.start : survey->horizon;
    } else {
        notes->items[slot] = note;
    }
}

/* Passes the items that are like an earlier one, and so can change nothing but the count. */
static NEVER_INLINE uint64_t skim_items(struct survey *survey, uint64_t array)
{
    struct stencil *const stencil = &survey->stencil;
    struct json_reader *const reader = survey->reader;
    if (!stencil_attend(stencil, array))
        return 0;
    stencil_learn(stencil, &reader->input);
    const uint64_t count = stencil_pass_items(stencil, reader);
    stencil_trace(stencil, &reader->input, count);
    return count;
}

ALWAYS_INLINE bool survey_elements(struct survey *survey, char closer, size_t depth, uint8_t way,
                                   struct note *note)
{
    struct json_reader *const reader = survey->reader;
    struct shape_tally containers = { 0 };
    uint64_t count = 0;
    enum json_step step = json_next(reader, closer, true);
    for (; step == JSON_MORE; step = json_next(reader, closer, false), count++) {
        const struct shape shape = survey_value(survey, depth, way);
        if (shape.keys == SHAPE_FAILED)
            return false;
        if (shape.keys == SHAPE_SCALAR)
            continue;
        shape_tally_add(&containers, shape);
        if (containers.count >= STENCIL_LONG_ARRAY && containers.count > count &&
            survey->budgeted) {
            const uint64_t skimmed = skim_items(survey, note->start + (closer != JSON_SEQUENCE));
            note->skimmed |= skimmed > 0;
            containers.count += skimmed;
            count += skimmed;
        }
    }
    note->end = input_offset(&reader->input);
    note->count = count;
    note->shuffled = containers.shuffled;
    note->form = AS_PLAIN;
    if (containers.count > 0)
        note->form = shape_is_table(&containers, count) ? AS_TABLE : AS_LIST;
    return step == JSON_DONE;
}

static struct shape survey_array(struct survey *survey, size_t depth, uint8_t way)
{
    struct note note = { .start = input_offset(&survey->reader->input) };
    const size_t slot = survey->notes.count;
    if (!enter(survey, depth) || !survey_elements(survey, ']', depth, way, &note))
        return failed;
    leave(survey, slot, note,
          note.form != AS_PLAIN || note.count > SHORT_ARRAY_COUNT ||
              note.end - note.start > SHORT_ARRAY_BYTES);
    return (struct shape){ SHAPE_IRREGULAR, SHAPE_UNORDERED };
}

/* Only the last value of a repeated key counts. */
static NEVER_INLINE struct shape_members count_again(const struct key_set *keys)
{
    struct shape_members members = { .unordered = true };
    for (size_t i = 0; i < keys->count; i++)
        shape_add_member(&members, keys->keys + i,
                         (struct shape){ keys->keys[i].value, SHAPE_UNORDERED });
    return members;
}

/* A 3.0 decoder ends a field list at the first closing brace, even a quoted one. */
static NEVER_INLINE bool has_closing_brace(const struct key_set *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        if (memchr(keys->keys[i].text, '}', keys->keys[i].length))
            return true;
    return false;
}

/* Reads the rest of an object that has outgrown the caches, as if no key were repeated, and keeps
 * only their hashes. Returns how many keys there were in all, or 0 on failure. */
static NEVER_INLINE uint64_t survey_many_members(struct survey *survey, const struct key_set *keys,
                                                 size_t depth, uint8_t way,
                                                 struct shape_members *members)
{
    struct json_reader *const reader = survey->reader;
    struct hash_list list = { 0 };
    bool listed = true;
    for (size_t i = 0; listed && i < keys->count; i++)
        listed = hash_list_add(&list, keys->keys[i].hash);
    enum json_step step = JSON_MORE;
    for (; listed && step == JSON_MORE; step = json_next(reader, '}', false)) {
        struct event text;
        if (!json_read_raw_key(reader, &text))
            break;
        const struct key key = { .hash = hash_text(keys->seed, text.text, text.length) };
        const struct shape shape = survey_value(survey, depth, way);
        if (shape.keys == SHAPE_FAILED)
            break;
        listed = hash_list_add(&list, key.hash);
        shape_add_member(members, &key, shape);
    }
    const bool read = listed ? step == JSON_DONE : error_memory(reader->input.error);
    const uint64_t count = read ? list.count : 0;
    survey->in_doubt |= read && !hash_list_all_differ(&list);
    hash_list_free(&list);
    return count;
}

ALWAYS_INLINE bool survey_members(struct survey *survey, struct key_set *keys, size_t depth,
                                  uint8_t way, struct shape_members *members, struct note *note)
{
    struct json_reader *const reader = survey->reader;
    size_t count = 0;
    enum json_step step = json_next(reader, '}', true);
    for (; step == JSON_MORE; step = json_next(reader, '}', false), count++) {
        if (UNLIKELY(count == MANY_KEYS) && keys->count == count && survey->hopeful) {
            struct shape_members all = *members;
            note->count = survey_many_members(survey, keys, depth, way, &all);
            note->end = input_offset(&reader->input);
            *members = all;
            return note->count > 0;
        }
        struct key *const key = json_read_key(reader, keys);
        const struct shape shape = key ? survey_value(survey, depth, key_way(way, keys)) : failed;
        if (shape.keys == SHAPE_FAILED)
            return false;
        key->value = shape.keys;
        shape_add_member(members, key, shape);
    }
    note->end = input_offset(&reader->input);
    note->count = keys->count;
    note->repeats = count != keys->count;
    if (note->repeats)
        *members = count_again(keys);
    return step == JSON_DONE;
}

static struct shape survey_object(struct survey *survey, size_t depth, uint8_t way)
{
    struct note note = { .start = input_offset(&survey->reader->input) };
    const size_t slot = survey->notes.count;
    if (!enter(survey, depth))
        return failed;
    struct key_set *const keys = key_memory_enter(&survey->reader->keys, depth, way);
    if (!keys) {
        error_memory(survey->reader->input.error);
        return failed;
    }
    struct shape_members members = { 0 };
    if (!survey_members(survey, keys, depth, way, &members, &note))
        return failed;
    if (survey->spec3)
        members.irregular |= members.containers.count > 0 || has_closing_brace(keys);
    else if (note.count >= FEWEST_KEYED_ROWS && shape_is_table(&members.containers, note.count))
        note.form = AS_TABLE;
    note.shuffled = members.containers.shuffled;
    key_memory_leave(keys);
    leave(survey, slot, note, note.form != AS_PLAIN || note.repeats);
    return shape_of_object(&members, note.count);
}

void survey_open(struct survey *survey, struct json_reader *reader, bool budgeted, bool spec3)
{
    *survey = (struct survey){
        .reader = reader, .horizon = UINT64_MAX, .budgeted = budgeted, .spec3 = spec3
    };
}

void survey_close(struct survey *survey)
{
    notes_free(&survey->notes);
    stencil_free(&survey->stencil);
}

static bool survey_values(struct survey *survey, struct note *sequence)
{
    *sequence = (struct note){ .start = input_offset(&survey->reader->input) };
    return survey_elements(survey, JSON_SEQUENCE, 0, 0, sequence);
}

bool survey_sequence(struct survey *survey, struct note *sequence)
{
    /* For 3.0, every key has to be searched for a brace. */
    survey->hopeful = !survey->spec3;
    if (!survey_values(survey, sequence))
        return false;
    if (!survey->in_doubt)
        return true;
    /* From the very start, since going back to any other place loses count of the lines. */
    survey_close(survey);
    survey_open(survey, survey->reader, survey->budgeted, survey->spec3);
    return input_seek(&survey->reader->input, 0) && input_skip_bom(&survey->reader->input) &&
           survey_values(survey, sequence);
}

bool survey_container(struct survey *survey, size_t depth, uint8_t way)
{
    notes_clear(&survey->notes);
    return survey_value(survey, depth, way).keys != SHAPE_FAILED;
}
