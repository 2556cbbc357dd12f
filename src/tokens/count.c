/* The public calls: text goes from the input's window to the splitter, and its pieces to the
 * cache. */
#include "toon_tokens.h"

#include <stdlib.h>

#include "base/input.h"
#include "base/scan.h"
#include "tokens/cache.h"
#include "tokens/meter.h"
#include "tokens/tables.h"

struct toon_counter {
    struct cache cache;
    struct buffer padded; /* the text of meter_count */
};

struct toon_counter *toon_counter_new(enum toon_tokenizer tokenizer, struct toon_error *error)
{
    struct toon_error spare;
    error = error_begin(error, &spare);
    if (!toon_tokenizer_name(tokenizer)) {
        error_set(error, TOON_EOPTION,
                  tokenizer < TOON_CLAUDE_3
                      ? "this build lacks the vocabularies: run `make VOCAB_DIR=DIR`, or `make` "
                        "with a network, and install again"
                  : (size_t)tokenizer < COUNT_OF(tokenizers)
                      ? "this build lacks Claude's vocabularies: run `make claude-vocab`, or `make "
                        "CLAUDE_VOCAB_DIR=DIR`, and install again"
                      : "unknown tokenizer");
        return NULL;
    }
    struct toon_counter *const counter = malloc(sizeof *counter);
    if (!counter) {
        error_memory(error);
        return NULL;
    }
    *counter = (struct toon_counter){ .cache.tokenizer = tokenizers + tokenizer };
    return counter;
}

void toon_counter_free(struct toon_counter *counter)
{
    if (!counter)
        return;
    cache_free(&counter->cache);
    buffer_free(&counter->padded);
    free(counter);
}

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

/* Moves *at past what it counts. Unless the text is `whole`, that leaves the pieces at its end
 * that more of it could change. False if memory ran out. */
static bool count_settled(struct meter *meter, const char **at, const char *end, bool whole)
{
    struct cache *const cache = &meter->counter->cache;
    const struct tokenizer_kind *const kind = cache->tokenizer->kind;
    for (bool at_end = *at == end; !at_end;) {
        const char *const text = *at;
        struct pieces pieces;
        kind->split(cache->tokenizer, text, (size_t)(end - text), &pieces);
        at_end = text + pieces.bounds[pieces.count] == end;
        if (!at_end || !whole)
            pieces.count -= pieces.count < SPLIT_UNSETTLED ? pieces.count : SPLIT_UNSETTLED;
        *at += pieces.bounds[pieces.count];
        const unsigned last = at_end && whole ? ENDS_TEXT : 0;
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

static bool count_pending(struct meter *meter, bool whole)
{
    struct buffer *const pending = &meter->pending;
    const char *at = pending->bytes;
    if (!count_settled(meter, &at, at + scan_valid_utf8(at, pending->length), whole))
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
           (meter->pending.length < 2 * meter->unsettled || count_pending(meter, false));
}

bool meter_finish(struct meter *meter)
{
    const bool counted = meter->pending.length == 0 || count_pending(meter, true);
    buffer_free(&meter->pending);
    return counted;
}

bool meter_count(struct toon_counter *counter, const char *text, size_t length, uint64_t *tokens)
{
    struct meter meter = { .counter = counter };
    struct buffer *const padded = &counter->padded;
    padded->length = 0;
    const bool counted =
        buffer_append(padded, text, length) &&
        count_settled(&meter, &(const char *){ padded->bytes }, padded->bytes + length, true);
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
            !(count_settled(&meter, &input.at, input.end, input.drained) || error_memory(error)))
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
