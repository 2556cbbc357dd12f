#include "toon/encode/replay.h"

#include <stdlib.h>

#include "toon/encode/replay_kernel.h"

void replay_mark(struct replay *replay, struct stencil_mark read, struct stencil_mark written)
{
    if (replay->stencil.mark_count < STENCIL_SCALARS)
        replay->store->marks[replay->stencil.mark_count] = written;
    stencil_mark(&replay->stencil, read.start, read.end);
}

/* Keeps the traced item's TOON as that of the next pattern. False if it is gone or too much. */
static bool record(struct replay *replay, const struct output *output)
{
    struct replay_store *const store = replay->store;
    const size_t pattern = replay->stencil.pattern_count, count = replay->stencil.mark_count;
    /* Its room starts where that of the last pattern ends. */
    const size_t gaps = store->recordings[pattern].gaps_used;
    const size_t used = store->recordings[pattern].text_used;
    if (replay->item_start < output->flushed || pattern == STENCIL_PATTERNS ||
        gaps + count >= RECORDED_GAPS)
        return false;
    struct span *const first = store->gaps + gaps;
    size_t total = 0;
    for (size_t i = 0; i <= count; i++) {
        const uint64_t start = i > 0 ? store->marks[i - 1].end : replay->item_start;
        const uint64_t end = i < count ? store->marks[i].start : output_offset(output);
        const size_t length = (size_t)(end - start);
        if (used + total + length > RECORDED_TEXT)
            return false;
        first[i] = (struct span){ store->text + used + total, length };
        memcpy(store->text + used + total, output->bytes + (start - output->flushed), length);
        total += length;
    }
    store->recordings[pattern + 1] =
        (struct recording){ first, first + count, total, gaps + count + 1, used + total };
    return true;
}

uint64_t replay_items(struct replay *replay, struct json_reader *reader, struct toon_writer *writer,
                      uint64_t array)
{
    struct stencil *const stencil = &replay->stencil;
    /* In 3.0, how a key is written depends on its value. */
    if (writer->spec3 || !stencil_attend(stencil, array))
        return 0;
    if (!replay->store && !(replay->store = calloc(1, sizeof *replay->store)))
        return 0;
    if (stencil->tracing && record(replay, &writer->output))
        stencil_learn(stencil, &reader->input);
    const uint64_t count = WIDEST(write_items)(stencil, replay->store, reader, writer);
    stencil_trace(stencil, &reader->input, count);
    replay->item_start = output_offset(&writer->output);
    return count;
}

void replay_free(struct replay *replay)
{
    stencil_free(&replay->stencil);
    free(replay->store);
}
