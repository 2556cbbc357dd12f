/* Writing a page. blocks.c opens it. */
#include "fit/page.h"

#include <inttypes.h>

#include "pack/forms.h"

enum {
    FEWEST_FOLDED = 3,
    SHORTEST_LINE = 200, /* a line gives way to others only down to this */
    FEWEST_LINES = 4,
};

struct writing {
    struct page *page;
    struct buffer *text;
    uint64_t gap; /* lines that were left out since the last that was written */
    uint64_t longest_line;
};

static void put(const struct writing *writing, struct span text)
{
    if (!buffer_append(writing->text, text.text, text.length))
        error_memory(writing->page->tape->error);
}

PRINTF_LIKE(2, 3) static void put_notice(const struct writing *writing, const char *format, ...)
{
    char text[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put(writing, span_of(text));
}

static void close_gap(struct writing *writing)
{
    if (writing->gap > 0)
        put_notice(writing, "[%" PRIu64 " line%s left out]\n", writing->gap,
                   writing->gap > 1 ? "s" : "");
    writing->page->cutter.losses.lines += writing->gap;
    writing->gap = 0;
}

static void write_line(struct writing *writing, const struct sifted *entry)
{
    const struct clipped line =
        clip_text(sieve_text(writing->page->sieve, entry), writing->longest_line, entry->omitted,
                  entry->omitted ? SIEVE_LINE_END : 0, &writing->page->cutter.losses);
    const bool folded = entry->repeats >= FEWEST_FOLDED || line.notice[0];
    close_gap(writing);
    for (uint64_t i = 0; i < (folded ? 1 : entry->repeats); i++) {
        put(writing, line.start);
        put(writing, span_of(line.notice));
        put(writing, line.end);
        if (folded && entry->repeats > 1)
            put_notice(writing,
                       entry->length > 0 ? " [%" PRIu64 " times]" : "[%" PRIu64 " blank lines]",
                       entry->repeats);
        put(writing, span_of("\n"));
    }
}

/* What was cut is written in notation 1, which leaves each value whole for the reader to find. */
static void write_block(struct writing *writing, const struct block *block, uint64_t allowance)
{
    struct page *const page = writing->page;
    const bool lossless = !page->cutter.drops_empty;
    uint64_t left_out = 0;
    const struct node value =
        lossless ? block->value
                 : cut_root(&page->cutter, &block->value, allowance, block->unseen, &left_out);
    const struct form_options options = { page->counter,
                                          lossless ? FORMS_AUTO : 1 << FORM_JSON | 1 << FORM_PACKED,
                                          .fence = false };
    struct form_choice choice;
    close_gap(writing);
    if (left_out > 0)
        put_notice(writing, "# %" PRIu64 " of %" PRIu64 " items left out\n", left_out,
                   block->value.length + block->unseen);
    if ((left_out == 0 || value.length > 0) && !tape_failed(page->tape) &&
        form_choose(page->tape, &value, &options, &choice))
        form_write(&choice.chosen, buffer_sink(writing->text), page->tape->error);
}

/* Marks the lines that the allowance has room for, and shares it among the long ones. */
static uint64_t choose_lines(const struct page *page, uint64_t allowance, uint64_t longest,
                             uint64_t *shown)
{
    const uint64_t share = allowance / FEWEST_LINES;
    const uint64_t most = share > SHORTEST_LINE ? share : SHORTEST_LINE;
    uint64_t left = allowance;
    for (size_t i = 0; i < page->line_count; i++) {
        const uint64_t length = page->sieve->entries[page->lines[i]].length;
        const uint64_t claim = (length < longest ? length : longest) + NODE_WEIGHT;
        const uint64_t wanted = claim < most ? claim : most;
        if (wanted > left &&
            left < (i > 0 && page->cutter.grain == COARSE ? SHORTEST_LINE / 2 : NODE_WEIGHT))
            break;
        left -= wanted < left ? wanted : left;
        shown[page->lines[i]] = claim;
    }
    const uint64_t fair =
        allowance == UINT64_MAX ? longest : fair_share(shown, page->sieve->count, allowance);
    return fair < longest ? fair : longest;
}

static void set_limits(struct page *page, uint64_t longest_string)
{
    page->cutter.losses = (struct losses){ 0 };
    page->cutter.longest_string = longest_string;
    page->cutter.drops_empty = longest_string < UINT64_MAX;
}

uint64_t page_size_with(struct page *page, uint64_t longest_string)
{
    uint64_t size = 0;
    set_limits(page, longest_string);
    for (size_t i = 0; i < page->block_count; i++)
        size += cut_claim(&page->cutter, &page->blocks[i].value, UINT64_MAX);
    for (size_t i = 0; i < page->line_count; i++) {
        const size_t length = page->sieve->entries[page->lines[i]].length;
        size += length < longest_string ? length : longest_string;
    }
    return size;
}

bool page_write(struct page *page, struct attempt attempt, struct buffer *text)
{
    const struct sieve *const sieve = page->sieve;
    const struct tape_mark mark = tape_mark(page->tape);
    uint64_t claims[MOST_BLOCKS + 1] = { page->line_bytes };
    for (size_t i = 0; i < page->block_count; i++)
        claims[i + 1] = page->blocks[i].size;
    const uint64_t share = attempt.allowance >= page->size
                               ? UINT64_MAX
                               : fair_share(claims, page->block_count + 1, attempt.allowance);
    uint64_t *const shown = tape_allocate(page->tape, sieve->count, sizeof *shown);
    if (!shown)
        return false;
    set_limits(page, attempt.longest_string);
    page->cutter.grain = attempt.grain;
    struct writing writing = { page, text, 0,
                               choose_lines(page, share, attempt.longest_string, shown) };
    for (size_t i = 0, block = 0; i < sieve->count; i++) {
        const struct sifted *const entry = sieve->entries + i;
        writing.gap += entry->lines_before + entry->values_before;
        if (block < page->block_count && i == page->blocks[block].first) {
            write_block(&writing, page->blocks + block, share);
            i = page->blocks[block++].end - 1;
        } else if (shown[i]) {
            write_line(&writing, entry);
        } else if (!page->only_json || entry->kind != PART_LINE) {
            writing.gap += entry->repeats;
        }
    }
    close_gap(&writing);
    tape_release(page->tape, mark);
    return !tape_failed(page->tape);
}
