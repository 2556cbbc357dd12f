#include "base/input.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/place.h"
#include "base/scan.h"
#include "base/source.h"
#include "base/utf16.h"

/* A full read fits the second-level cache beside the output, and seldom wakes a pipe's writer.
 * Reads start small, and start again after a seek, because what follows is often one value. */
#define FIRST_READ BUFFER_SIZE(4 << 10, 5)
#define FULL_READ BUFFER_SIZE(256 << 10, 19)
#define PIN_LIMIT BUFFER_SIZE(8 << 20, 200)

/* Room for the quotes, spaces and punctuation that are scanned along with a lexeme. */
#define PENDING_LIMIT (TOON_MAX_TOKEN + 4096)

static void empty_window(struct input *input, uint64_t offset)
{
    input->at = input->end = input->window;
    memset(input->window, 0, PADDING);
    input->origin = input->source_offset = offset;
    input->read_size = FIRST_READ;
    input->unchecked_count = 0;
    input->drained = input->malformed = false;
    input->counting = offset == 0 && !input->rereading;
    input->first = input->located = (struct position){ 0, 1, 1 };
}

bool input_open(struct input *input, struct toon_source source, struct toon_error *error)
{
    *input = (struct input){ .source = source, .error = error, .pinned = UINT64_MAX };
    input->window = array_grow(NULL, &input->capacity, FIRST_READ + PADDING, 1);
    if (!input->window)
        return error_memory(error);
    empty_window(input, 0);
    return true;
}

void input_close(struct input *input)
{
    free(input->window);
}

static bool refuse_malformed(struct input *input)
{
    input->ruined = true;
    if (input_offset_of(input, input->end) == 0 &&
        utf16_mark_of((struct span){ input->unchecked, input->unchecked_count }) !=
            UTF16_UNMARKED) {
        place_fail(input, input->end, "the input is UTF-16, not UTF-8");
        return error_hint(input->error, UTF16_HINT);
    }
    place_fail(input, input->end, "invalid UTF-8 (byte 0x%02X)", (uint8_t)input->unchecked[0]);
    return error_hint(input->error, "if the text is Latin-1 or Windows-1252, convert it with: "
                                    "iconv -f WINDOWS-1252 -t UTF-8");
}

/* Drops what is no longer needed, but for a little that an error's excerpt may show. */
static void slide(struct input *input)
{
    const char *keep = input->at;
    if (input->pinned >= input->origin && input->pinned < input_offset(input) &&
        input_offset(input) - input->pinned <= PIN_LIMIT)
        keep = input->window + (input->pinned - input->origin);
    const size_t behind = (size_t)(keep - input->window);
    if (behind <= EXCERPT_BEFORE)
        return;
    const size_t dropped = utf8_boundary(input->window, behind - EXCERPT_BEFORE);
    place_forget(input, dropped);
    memmove(input->window, input->window + dropped,
            (size_t)(input->end - input->window) - dropped + PADDING);
    input->origin += dropped;
    input->at -= dropped;
    input->end -= dropped;
}

static bool make_room(struct input *input, size_t more)
{
    const size_t at = (size_t)(input->at - input->window);
    const size_t end = (size_t)(input->end - input->window);
    const size_t needed = end + more + PADDING;
    if (needed <= input->capacity)
        return true;
    /* Not doubled, since one lexeme may be most of the memory there is. */
    size_t capacity = 0;
    char *const window = array_grow(input->window, &capacity, needed + needed / 8, 1);
    if (!window)
        return error_memory(input->error);
    input->window = window;
    input->capacity = capacity;
    input->at = window + at;
    input->end = window + end;
    return true;
}

/* A lexeme that outgrows the window is scanned again after each refill, so the reads double. */
static size_t next_read_size(struct input *input)
{
    const size_t pending = (size_t)(input->end - input->at);
    size_t size = input->read_size;
    if (pending > size)
        size = pending < PENDING_LIMIT / 2 ? pending : PENDING_LIMIT - pending + size;
    input->read_size = input->read_size * 4 < FULL_READ ? input->read_size * 4 : FULL_READ;
    return size;
}

static bool read_more(struct input *input)
{
    if ((size_t)(input->end - input->at) >= PENDING_LIMIT)
        return place_too_long(input, input->at);
    slide(input);
    const size_t size = next_read_size(input);
    if (!make_room(input, input->unchecked_count + size))
        return false;
    char *const fresh = input->window + (input->end - input->window);
    memcpy(fresh, input->unchecked, input->unchecked_count);
    const ptrdiff_t count = source_read_fully(&input->source, fresh + input->unchecked_count, size);
    if (count < 0) {
        memset(fresh, 0, PADDING);
        return error_system(input->error, "read the input");
    }
    input->source_offset += (uint64_t)count;
    input->drained = (size_t)count < size;

    const size_t length = input->unchecked_count + (size_t)count;
    const size_t valid = input->rereading ? length : scan_valid_utf8(fresh, length);
    const size_t rest = length - valid;
    input->malformed = rest >= UTF8_MAX_BYTES || (rest > 0 && input->drained);
    input->unchecked_count = rest < UTF8_MAX_BYTES ? (uint8_t)rest : UTF8_MAX_BYTES;
    memcpy(input->unchecked, fresh + valid, input->unchecked_count);
    memset(fresh + valid, 0, PADDING);
    input->end += valid;
    return true;
}

bool input_refill(struct input *input)
{
    const size_t pending = (size_t)(input->end - input->at);
    while ((size_t)(input->end - input->at) == pending) {
        if (error_failed(input->error))
            return false;
        if (input->malformed)
            return refuse_malformed(input);
        if (input->drained || !read_more(input))
            return false;
    }
    return true;
}

bool input_ensure(struct input *input, size_t count)
{
    /* A bad byte further on is reported when the reader gets there. */
    while ((size_t)(input->end - input->at) < count && !input->malformed && !input->drained &&
           !error_failed(input->error))
        read_more(input);
    return !error_failed(input->error);
}

bool input_skip_bom(struct input *input)
{
    if (!input_ensure(input, UTF8_BOM_BYTES))
        return false;
    if (memcmp(input->at, UTF8_BOM, UTF8_BOM_BYTES) == 0)
        input->at += UTF8_BOM_BYTES;
    return true;
}

bool input_seek(struct input *input, uint64_t offset)
{
    if (offset >= input->origin && offset <= input_offset_of(input, input->end)) {
        input->at = input->window + (offset - input->origin);
        return true;
    }
    if (!input->source.seek(input->source.context, (int64_t)(offset - input->source_offset)))
        return error_system(input->error, "rewind the input");
    empty_window(input, offset);
    return true;
}

bool input_reread(struct input *input, uint64_t offset)
{
    input->rereading = true;
    input->counting = false;
    return input_seek(input, offset);
}
