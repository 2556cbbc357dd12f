/* Finding the blocks of a page, and ranking its lines. */
#include "fit/page.h"
#include "pack/restore.h"
#include "tree/tape_io.h"

/* Less JSON than this among lines of text reads best as it stands. */
enum { SMALLEST_BLOCK = 200 };

static bool is_blank_line(const struct sieve *sieve, size_t index)
{
    const struct sifted *const entry = sieve->entries + index;
    return entry->kind == PART_LINE && span_trim(sieve_text(sieve, entry)).length == 0;
}

/* Adds the entry's JSON to a run's value. False if it is none. */
static bool add_value(struct tape *tape, const struct sieve *sieve, const struct sifted *entry,
                      struct node *run)
{
    struct span text = span_inside(sieve_text(sieve, entry), entry->json_start, 0);
    struct toon_error fault;
    struct node value;
    if (entry->kind == PART_MEMBER) {
        const struct node object =
            tape_join(tape, (struct span[]){ span_of("{"), text, span_of("}") }, 3);
        text = node_text(&object);
    }
    if (!tape_try_json(tape, text, &value, &fault))
        return false;
    return tape_append(tape, run, entry->kind == PART_MEMBER ? value.items[0] : value);
}

/* The run of JSON from `first`, across blank lines. It ends where it starts if there is none. */
static struct block read_run(struct tape *tape, const struct sieve *sieve, size_t first)
{
    const uint8_t kind = sieve->entries[first].kind;
    struct block block = { first, first, node_of(kind == PART_MEMBER ? TOON_OBJECT : TOON_ARRAY), 0,
                           0 };
    uint64_t unseen = 0;
    for (size_t i = first; kind != PART_LINE && i < sieve->count; i++) {
        const struct sifted *const entry = sieve->entries + i;
        /* Events have a blank line each. Any more that is gone was text, which ends the run. */
        const uint64_t blanks = sieve->entries[first].json_start > 0 ? entry->values_before + 1 : 0;
        if (i > first && entry->lines_before > blanks)
            break;
        unseen += i > first ? entry->values_before : 0;
        if (is_blank_line(sieve, i))
            continue;
        if (entry->kind != kind || !add_value(tape, sieve, entry, &block.value))
            break;
        block.end = i + 1;
        block.unseen = unseen;
        block.size += entry->length;
    }
    if (kind == PART_MEMBER && restore_repeat(&block.value))
        block.value = node_of(TOON_NULL); /* TOON cannot repeat a key, so they stay text */
    if (kind == PART_VALUE && block.value.length == 1)
        block.value = block.value.items[0];
    return block;
}

/* With too many, the smallest are left as text. */
static void add_block(struct page *page, struct block block)
{
    size_t smallest = 0;
    for (size_t i = 0; i < page->block_count; i++)
        smallest = page->blocks[i].size < page->blocks[smallest].size ? i : smallest;
    if (page->block_count == MOST_BLOCKS && block.size <= page->blocks[smallest].size)
        return;
    if (page->block_count == MOST_BLOCKS)
        memmove(page->blocks + smallest, page->blocks + smallest + 1,
                (--page->block_count - smallest) * sizeof block);
    page->blocks[page->block_count++] = block;
}

static void find_blocks(struct page *page)
{
    const struct sieve *const sieve = page->sieve;
    size_t runs = 0, text_lines = 0;
    for (size_t i = 0; i < sieve->count; i++)
        text_lines += sieve->entries[i].kind == PART_LINE && !is_blank_line(sieve, i);
    for (size_t i = 0; i < sieve->count && !tape_failed(page->tape);) {
        const struct block block = read_run(page->tape, sieve, i);
        const bool lone_line =
            block.end == i + 1 && !span_find(sieve_text(sieve, sieve->entries + i), '\n');
        if (block.end > i && node_is_container(&block.value) &&
            (text_lines == 0 || sieve->entries[i].kind != PART_VALUE ||
             block.size >= (lone_line ? 4 : 1) * SMALLEST_BLOCK)) {
            add_block(page, block);
            runs++;
        }
        i = block.end > i ? block.end : i + 1;
    }
    /* JSON and text that take turns are a log, and are judged line by line. */
    if (runs > 4 * MOST_BLOCKS)
        page->block_count = 0;
    page->only_json = text_lines == 0 && page->block_count > 0;
}

static bool rank_lines(struct page *page)
{
    const struct sieve *const sieve = page->sieve;
    struct span *const texts = tape_allocate(page->tape, sieve->count, sizeof *texts);
    uint32_t *const numbers = tape_allocate(page->tape, sieve->count, sizeof *numbers);
    page->lines = tape_allocate(page->tape, sieve->count, sizeof *page->lines);
    if (!texts || !numbers || !page->lines)
        return false;
    for (size_t i = 0, block = 0; i < sieve->count; i++) {
        if (block < page->block_count && i == page->blocks[block].first) {
            i = page->blocks[block++].end - 1;
            continue;
        }
        if (page->only_json && is_blank_line(sieve, i))
            continue;
        numbers[page->line_count] = (uint32_t)i;
        texts[page->line_count++] = sieve_text(sieve, sieve->entries + i);
        page->line_bytes += sieve->entries[i].length + NODE_WEIGHT;
    }
    if (!rank_texts(texts, page->line_count, (struct ranking_rules){ sieve->keep, true },
                    page->lines))
        return error_memory(page->tape->error);
    for (size_t i = 0; i < page->line_count; i++)
        page->lines[i] = numbers[page->lines[i]];
    return true;
}

bool page_open(struct page *page, struct tape *tape, const struct sieve *sieve,
               struct toon_counter *counter)
{
    *page = (struct page){ tape, sieve, counter,
                           .cutter = { tape, sieve->keep, .orders.seed = tape->interned.seed } };
    find_blocks(page);
    if (tape_failed(tape) || !rank_lines(page))
        return false;
    page->size = page->line_bytes;
    for (size_t i = 0; i < page->block_count; i++)
        page->size += page->blocks[i].size = node_size(&page->blocks[i].value, UINT64_MAX);
    return true;
}

void page_close(struct page *page)
{
    cutter_free(&page->cutter);
}
