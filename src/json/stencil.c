#include "json/stencil.h"

#include <stdlib.h>

/* Items that are all unalike pay for learning one time in REST / FIRST_CREDIT. */
enum { FIRST_CREDIT = 12, MOST_CREDIT = 64, REST = 400 };

static void restart(struct stencil *stencil, uint64_t array, uint16_t rest)
{
    *stencil = (struct stencil){
        .store = stencil->store, .array = array, .credit = FIRST_CREDIT, .rest = rest
    };
}

bool stencil_attend(struct stencil *stencil, uint64_t array)
{
    if (!stencil->store || stencil->array != array)
        restart(stencil, array, 0);
    if (stencil->rest > 0) {
        stencil->rest--;
        return false;
    }
    /* Without memory, reading is slower but still right. */
    if (!stencil->store)
        stencil->store = malloc(sizeof *stencil->store);
    return stencil->store != NULL;
}

/* The traced item's text before the scalar of that index, or after the last. */
static struct span traced_gap(const struct stencil *stencil, const struct input *input,
                              size_t index)
{
    const struct stencil_mark *const marks = stencil->store->marks;
    const uint64_t start = index > 0 ? marks[index - 1].end : stencil->item_start;
    const uint64_t end = index < stencil->mark_count ? marks[index].start : input_offset(input);
    return (struct span){ input->window + (start - input->origin), (size_t)(end - start) };
}

/* The item must still be in the window, and its scalars must have been read in their order. */
static bool can_learn(const struct stencil *stencil, const struct input *input)
{
    if (!stencil->tracing || stencil->item_start < input->origin ||
        stencil->pattern_count == STENCIL_PATTERNS ||
        stencil->gap_count + stencil->mark_count >= STENCIL_GAPS)
        return false;
    uint64_t length = input_offset(input) - stencil->item_start;
    for (size_t i = 0; i < stencil->mark_count; i++) {
        const struct stencil_mark *const mark = stencil->store->marks + i;
        if (i > 0 && mark->start < mark[-1].end)
            return false;
        length -= mark->end - mark->start;
    }
    return stencil->text_length + length <= STENCIL_TEXT;
}

static struct gap *add_gap(struct stencil *stencil, struct span text)
{
    struct gap *const gap = stencil->store->gaps + stencil->gap_count++;
    char *const copy = stencil->store->text + stencil->text_length;
    memcpy(copy, text.text, text.length);
    memset(copy + text.length, 0, PADDING);
    *gap =
        (struct gap){ .text = { copy, text.length },
                      .head_bits = text.length < GAP_HEAD ? (1U << text.length) - 1 : UINT32_MAX };
    memcpy(gap->head, copy, GAP_HEAD);
    stencil->text_length += text.length;
    return gap;
}

uint8_t stencil_learn(struct stencil *stencil, const struct input *input)
{
    if (!can_learn(stencil, input))
        return 0;
    struct gap **link = &stencil->first;
    for (size_t i = 0;; i++, link = &(*link)->next) {
        const struct span text = traced_gap(stencil, input, i);
        const bool last = i == stencil->mark_count;
        while (*link && (last != !(*link)->next || !span_equal(text, (*link)->text)))
            link = &(*link)->other;
        if (*link && last)
            return 0;
        if (!*link)
            *link = add_gap(stencil, text);
        if (last)
            return (*link)->pattern = (uint8_t)++stencil->pattern_count;
    }
}

void stencil_trace(struct stencil *stencil, const struct input *input, uint64_t matches)
{
    const uint64_t credit = stencil->credit + matches - 1;
    if (credit == 0) {
        restart(stencil, stencil->array, REST);
        return;
    }
    stencil->credit = credit < MOST_CREDIT ? (uint16_t)credit : MOST_CREDIT;
    stencil->tracing = true;
    stencil->item_start = input_offset(input);
    stencil->mark_count = 0;
}

void stencil_free(struct stencil *stencil)
{
    free(stencil->store);
}

uint64_t stencil_pass_items(const struct stencil *stencil, struct json_reader *reader)
{
    return WIDEST(pass_items)(stencil, reader);
}
