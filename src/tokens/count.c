/* Text goes from the input's window to the splitter, and its pieces to the cache. */
#include "base/error.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "tokens/counter.h"

/* Counts the piece at one of the text's `ends`, and takes it out of the pieces. */
static bool count_end(struct cache *cache, const char *text, struct pieces *pieces, unsigned ends,
                      uint64_t *tokens)
{
    uint32_t *const bounds = pieces->bounds + (ends & STARTS_TEXT ? 0 : pieces->count - 1);
    const struct span piece = { text + bounds[0], bounds[1] - bounds[0] };
    pieces->count--;
    if (ends & STARTS_TEXT)
        memmove(bounds, bounds + 1, (pieces->count + 1) * sizeof *bounds);
    return cache->tokenizer->kind->count_alone(cache, piece, ends, tokens);
}

/* False if memory ran out. */
static bool count_pieces(struct meter *meter, const char **at, const char *end,
                         enum part_end ending)
{
    struct cache *const cache = &meter->counter->cache;
    const struct tokenizer_kind *const kind = cache->tokenizer->kind;
    for (bool at_end = *at == end; !at_end;) {
        const char *const text = *at;
        struct pieces pieces;
        kind->split(cache->tokenizer, text, (size_t)(end - text), &pieces);
        at_end = text + pieces.bounds[pieces.count] == end;
        if (!at_end || ending == PART_GOES_ON)
            pieces.count -= pieces.count < SPLIT_UNSETTLED ? pieces.count : SPLIT_UNSETTLED;
        *at += pieces.bounds[pieces.count];
        const unsigned last = at_end && ending == PART_ENDS_TEXT ? ENDS_TEXT : 0;
        if (kind->count_alone && pieces.count > 0 && !meter->begun &&
            !count_end(cache, text, &pieces, STARTS_TEXT | (pieces.count == 1 ? last : 0),
                       &meter->tokens))
            return false;
        meter->begun |= *at > text;
        if ((kind->count_alone && pieces.count > 0 && last &&
             !count_end(cache, text, &pieces, last, &meter->tokens)) ||
            !cache_count(cache, text, &pieces, &meter->tokens))
            return false;
    }
    return true;
}

const char *counter_last_cut(const struct toon_counter *counter, const char *start, const char *end)
{
    const struct tokenizer *const tokenizer = counter->cache.tokenizer;
    for (const char *at = end, *before; at > start; at = before) {
        before = start + utf8_boundary(start, (size_t)(at - start) - 1);
        if (at < end && tokenizer->kind->can_cut(tokenizer, before, at))
            return at;
    }
    return start;
}

bool meter_add_part(struct meter *meter, const char **at, const char *end, enum part_end ending,
                    struct toon_error *error)
{
    const struct tokenizer_kind *const kind = meter->counter->cache.tokenizer->kind;
    if (!kind->count_part)
        return count_pieces(meter, at, end, ending) || error_memory(error);
    const struct span part = span_between(
        *at, ending == PART_GOES_ON ? counter_last_cut(meter->counter, *at, end) : end);
    const bool starts_text = !meter->begun;
    *at = span_end(part);
    meter->begun |= part.length > 0;
    return kind->count_part(meter->counter, part, starts_text, &meter->tokens, error);
}

/* The meter's calls say only whether they failed. */
static bool add_quietly(struct meter *meter, const char **at, const char *end, enum part_end ending)
{
    struct toon_error unread;
    unread.status = TOON_OK;
    return meter_add_part(meter, at, end, ending, &unread);
}

static bool count_pending(struct meter *meter, enum part_end ending)
{
    struct buffer *const pending = &meter->pending;
    const char *at = pending->bytes;
    if (!add_quietly(meter, &at, at + scan_valid_utf8(at, pending->length), ending))
        return false;
    meter->unsettled = pending->length - (size_t)(at - pending->bytes);
    memmove(pending->bytes, at, meter->unsettled);
    buffer_set_length(pending, meter->unsettled);
    return true;
}

/* A piece that outgrows the writes is scanned again only when it has doubled. */
bool meter_add(struct meter *meter, const char *bytes, size_t size)
{
    return buffer_append(&meter->pending, bytes, size) &&
           (meter->pending.length < 2 * meter->unsettled || count_pending(meter, PART_GOES_ON));
}

bool meter_finish(struct meter *meter)
{
    const bool counted = meter->pending.length == 0 || count_pending(meter, PART_ENDS_TEXT);
    buffer_free(&meter->pending);
    return counted;
}

bool meter_count(struct toon_counter *counter, const char *text, size_t length, uint64_t *tokens)
{
    struct meter meter = { .counter = counter };
    struct buffer *const padded = &counter->padded;
    padded->length = 0;
    const bool counted =
        buffer_append(padded, text, length) && add_quietly(&meter, &(const char *){ padded->bytes },
                                                           padded->bytes + length, PART_ENDS_TEXT);
    *tokens = meter.tokens;
    return counted;
}

enum toon_status toon_count(struct toon_counter *counter, struct toon_source text, uint64_t *tokens,
                            struct toon_error *error)
{
    struct toon_error spare;
    error = error_begin(error, &spare);
    struct meter meter = { .counter = counter };
    struct input input;
    for (bool more = input_open(&input, text, error); more;) {
        more = input_refill(&input);
        if (error_failed(error) ||
            !meter_add_part(&meter, &input.at, input.end,
                            input.drained ? PART_ENDS_TEXT : PART_GOES_ON, error))
            break;
    }
    input_close(&input);
    *tokens = error_failed(error) ? 0 : meter.tokens;
    return error->status;
}

enum toon_status toon_count_buffer(struct toon_counter *counter, const char *text, size_t length,
                                   uint64_t *tokens, struct toon_error *error)
{
    struct toon_memory memory = { .bytes = text, .length = length };
    return toon_count(counter, toon_memory_source(&memory), tokens, error);
}
