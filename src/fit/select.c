#include "fit/select.h"

#include <math.h>
#include <stdlib.h>

#include "fit/fields.h"
#include "tokens/meter.h"

enum {
    NOTICE_TOKENS = 9,
    NOTICE_BYTES = 28,
    BYTES_A_SURVIVOR = 32, /* besides its text, which bounds their number */
    LONGEST_BRIDGE = 6,    /* units that may be kept only to save a notice */
    MOST_MISSES = 48,      /* units that were too dear, before the rest are given up */
};

struct selector {
    struct document *document;
    bool counts_tokens;
    int64_t notice, spent;
    uint32_t *added; /* the units that the current choice added */
    size_t added_count;
    struct buffer text;
    bool has_keys;
};

static void append(struct selector *selector, struct span text)
{
    if (!buffer_append(&selector->text, text.text, text.length))
        error_memory(selector->document->error);
}

static void append_field(void *context, const struct unit_field *field)
{
    struct selector *const selector = context;
    if (field->kind >= FIELD_KEY && !selector->has_keys)
        return;
    append(selector, field->text);
    append(selector, span_of(field->kind >= FIELD_KEY ? ": " : selector->has_keys ? "\n  " : ","));
}

/* Exact for a line, and an estimate for a value. */
static uint32_t count_cost(struct selector *selector, const struct unit *unit)
{
    const struct fit_options *const options = selector->document->options;
    uint64_t tokens = 0;
    selector->text.length = 0;
    selector->has_keys = !unit->in_table;
    if (unit->role == ROLE_VALUE) {
        unit_fields(unit, (struct field_visitor){ append_field, selector });
    } else {
        append(selector, unit_shown_text(unit));
        append(selector, span_of(unit->after == 0 || unit->breaks > 0 ? "\n" : ""));
    }
    if (selector->text.length > 0 &&
        !meter_count(options->counter, selector->text.bytes, selector->text.length, &tokens))
        error_memory(selector->document->error);
    if (options->max_bytes > 0 &&
        selector->text.length * options->max_tokens > tokens * options->max_bytes)
        tokens = selector->text.length * options->max_tokens / options->max_bytes;
    return tokens == 0 ? 1 : tokens < UINT32_MAX ? (uint32_t)tokens : UINT32_MAX;
}

/* What a unit owns is one gap at first, and so are a line's repeats. */
static int64_t cost_of(struct selector *selector, struct unit *unit)
{
    if (!selector->counts_tokens)
        return BYTES_A_SURVIVOR + (int64_t)unit_text(unit).length;
    unit->cost = unit->cost ? unit->cost : count_cost(selector, unit);
    return unit->cost +
           selector->notice * (unit->role == ROLE_VALUE ? unit->count > 0 : 2 * (unit->lines > 1));
}

static bool has_gap_before(const struct unit *unit)
{
    return !unit->is_first && !(unit->follows && unit[-1].kept);
}

static bool has_gap_after(const struct unit *unit)
{
    return !unit->is_last && !(unit[1].follows && unit[1].kept);
}

/* A gap that ends inside a line takes two notices. */
static void add(struct selector *selector, uint32_t index)
{
    struct unit *const unit = selector->document->units + index;
    if (unit->kept)
        return;
    const bool is_line = unit->role != ROLE_VALUE;
    const int64_t gaps = has_gap_before(unit) + has_gap_after(unit) - 1;
    const int64_t inside = is_line ? (unit->before > 0 ? has_gap_before(unit) ? 1 : -1 : 0) +
                                         (unit->after > 0 ? has_gap_after(unit) ? 1 : -1 : 0)
                                   : 0;
    selector->spent +=
        cost_of(selector, unit) + gaps * selector->notice + inside * selector->notice / 2;
    unit->kept = true;
    selector->added[selector->added_count++] = index;
}

/* Keeps the unit with all that it needs, unless that would spend more than `most`. */
static bool try_unit(struct selector *selector, uint32_t index, int64_t most)
{
    struct unit *const units = selector->document->units;
    const int64_t spent = selector->spent;
    const size_t start = selector->added_count;
    add(selector, index);
    for (size_t i = start; i < selector->added_count; i++) {
        const struct unit *const unit = units + selector->added[i];
        add(selector, unit->parent);
        if (unit->role == ROLE_VALUE)
            add(selector, unit->partner);
    }
    if (selector->spent <= most)
        return true;
    while (selector->added_count > start)
        units[selector->added[--selector->added_count]].kept = false;
    selector->spent = spent;
    return false;
}

/* Closes the gap on one side of a kept unit, if its lines cost no more than its notice. */
static void bridge(struct selector *selector, uint32_t index, bool forward)
{
    struct unit *const units = selector->document->units;
    const int64_t spent = selector->spent;
    const size_t start = selector->added_count;
    bool (*const has_gap)(const struct unit *) = forward ? has_gap_after : has_gap_before;
    for (size_t i = 0; i < LONGEST_BRIDGE && has_gap(units + index) &&
                       selector->spent <= spent + selector->notice;
         i++) {
        if (!units[index + forward].follows)
            break;
        index = forward ? index + 1 : index - 1;
        if (units[index].role == ROLE_PROGRESS)
            break;
        try_unit(selector, index, INT64_MAX);
    }
    if (selector->spent <= spent)
        return;
    while (selector->added_count > start)
        units[selector->added[--selector->added_count]].kept = false;
    selector->spent = spent;
}

struct candidate {
    float score;
    uint32_t unit;
};

static bool comes_before(struct candidate a, struct candidate b)
{
    return a.score > b.score || (a.score == b.score && a.unit < b.unit);
}

static void sift_down(struct candidate *heap, size_t count, size_t at)
{
    const struct candidate moving = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

/* A heap, since only the best few are ever taken. */
static void spend(struct selector *selector, struct candidate *heap, int64_t allowance)
{
    struct document *const document = selector->document;
    size_t count = 0;
    for (uint32_t i = 1; i < document->count; i++)
        if (!isinf(document->units[i].score))
            heap[count++] = (struct candidate){ document->units[i].score, i };
    for (size_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);
    for (size_t misses = 0; count > 0 && misses < MOST_MISSES && !error_failed(document->error);) {
        const uint32_t index = heap->unit;
        *heap = heap[--count];
        sift_down(heap, count, 0);
        selector->added_count = 0;
        if (!try_unit(selector, index, allowance))
            misses += allowance - selector->spent < 2 * selector->notice ? MOST_MISSES / 4 : 1;
        for (size_t i = 0, added = selector->added_count; selector->counts_tokens && i < added;
             i++) {
            bridge(selector, selector->added[i], false);
            bridge(selector, selector->added[i], true);
        }
    }
}

static uint64_t run_selector(struct selector selector, uint64_t allowance)
{
    struct document *const document = selector.document;
    struct candidate *const heap = malloc(document->count * sizeof *heap);
    selector.added = malloc(document->count * sizeof *selector.added);
    selector.spent = selector.notice;
    for (size_t i = 0; i < document->count; i++)
        document->units[i].kept = i == 0;
    if (heap && selector.added) {
        for (uint32_t i = 1; !selector.counts_tokens && i < document->count; i++)
            if (i == 1 || i + 1 == document->count || document->units[i].role == ROLE_VALUE)
                try_unit(&selector, i, INT64_MAX);
        spend(&selector, heap, (int64_t)allowance);
    } else {
        error_memory(document->error);
    }
    free(heap);
    free(selector.added);
    buffer_free(&selector.text);
    return selector.spent > 0 ? (uint64_t)selector.spent : 0;
}

uint64_t select_units(struct document *document, uint64_t tokens)
{
    const struct fit_options *const options = document->options;
    const uint64_t by_bytes =
        options->max_bytes ? NOTICE_BYTES * options->max_tokens / options->max_bytes : 0;
    const uint64_t notice = by_bytes > NOTICE_TOKENS ? by_bytes : NOTICE_TOKENS;
    return run_selector((struct selector){ document, true, .notice = (int64_t)notice }, tokens);
}

void select_survivors(struct document *document, uint64_t bytes)
{
    run_selector((struct selector){ document, .counts_tokens = false }, bytes);
}
