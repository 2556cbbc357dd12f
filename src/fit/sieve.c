#include "fit/sieve.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "fit/clean.h"

enum { SHARE_KEPT = 8 };

/* The first and the last always stay, so no gap is at an end. */
static void choose(const struct sieve *sieve, const uint32_t *order, bool *kept)
{
    size_t bytes = 0;
    for (size_t i = 0, count = 0; i < sieve->count && count < sieve->most_entries / SHARE_KEPT;
         i++) {
        const size_t length = sieve->entries[order[i]].length;
        kept[order[i]] = i < 2 || bytes + length <= sieve->most_bytes / SHARE_KEPT;
        bytes += kept[order[i]] && i >= 2 ? length : 0;
        count += kept[order[i]];
    }
}

static void close_gaps(struct sieve *sieve, const bool *kept)
{
    uint64_t lines = 0, values = 0;
    size_t count = 0, length = 0;
    for (size_t i = 0; i < sieve->count; i++) {
        struct sifted entry = sieve->entries[i];
        lines += entry.lines_before + (!kept[i] && entry.kind == PART_LINE ? entry.repeats : 0);
        values += entry.values_before + (!kept[i] && entry.kind != PART_LINE);
        if (!kept[i])
            continue;
        memmove(sieve->text.bytes + length, sieve->text.bytes + entry.start, entry.length);
        entry.start = length;
        entry.lines_before = lines;
        entry.values_before = values;
        sieve->entries[count++] = entry;
        length += entry.length;
        lines = values = 0;
    }
    sieve->has_lost |= count < sieve->count;
    sieve->count = count;
    buffer_set_length(&sieve->text, length);
}

static bool thin(struct sieve *sieve)
{
    struct span *const texts = calloc(sieve->count, sizeof *texts);
    uint32_t *const order = calloc(sieve->count, sizeof *order);
    bool *const kept = calloc(sieve->count, sizeof *kept);
    for (size_t i = 0; texts && i < sieve->count; i++)
        texts[i] = sieve_text(sieve, sieve->entries + i);
    const bool thinned =
        texts && order && kept &&
        rank_texts(texts, sieve->count, (struct ranking_rules){ sieve->keep, true }, order);
    if (thinned) {
        choose(sieve, order, kept);
        close_gaps(sieve, kept);
    }
    free(texts);
    free(order);
    free(kept);
    return thinned;
}

static bool add(struct sieve *sieve, struct part part)
{
    struct sifted *const last = sieve->count > 0 ? sieve->entries + sieve->count - 1 : NULL;
    if (last && part.kind == PART_LINE && last->kind == PART_LINE && !part.continues &&
        last->omitted == 0 && span_equal(part.text, sieve_text(sieve, last))) {
        last->repeats++;
        return true;
    }
    /* The first and the last may each fill the sieve, and must not make every part thin it. */
    if (last &&
        (sieve->count >= sieve->most_entries ||
         last->start - sieve->entries[0].length * (sieve->count > 1) > sieve->most_bytes) &&
        !thin(sieve))
        return false;
    struct sifted *const entries =
        array_grow(sieve->entries, &sieve->capacity, sieve->count + 1, sizeof *entries);
    if (!entries)
        return false;
    sieve->entries = entries;
    entries[sieve->count++] = (struct sifted){ .start = sieve->text.length,
                                               .length = part.text.length,
                                               .repeats = 1,
                                               .json_start = (uint32_t)part.json_start,
                                               .kind = (uint8_t)part.kind };
    return buffer_append(&sieve->text, part.text.text, part.text.length);
}

/* Of a line that comes in several parts, a start and the end stay. */
static bool continue_line(struct sieve *sieve, struct part part)
{
    struct sifted *const line = sieve->entries + sieve->count - 1;
    size_t skipped = part.text.length;
    if (!part.continues)
        skipped =
            skipped > SIEVE_LINE_END ? utf8_boundary(part.text.text, skipped - SIEVE_LINE_END) : 0;
    line->omitted += skipped;
    line->length += part.text.length - skipped;
    sieve->has_lost = true;
    return buffer_append(&sieve->text, part.text.text + skipped, part.text.length - skipped);
}

bool sieve_take(void *context, struct part part)
{
    struct sieve *const sieve = context;
    const bool in_line = sieve->in_line;
    sieve->in_line = part.continues;
    if (in_line)
        return continue_line(sieve, part);
    if (part.kind == PART_BREAK)
        part = (struct part){ .kind = PART_LINE, .text = span_of("[the JSON breaks off here]") };
    if (part.kind != PART_LINE || part.continues)
        return add(sieve, part);
    struct span rest = part.text;
    do {
        part.text = take_shown_line(&rest);
        if (!add(sieve, part))
            return false;
    } while (rest.length > 0);
    return true;
}

void sieve_free(struct sieve *sieve)
{
    free(sieve->entries);
    buffer_free(&sieve->text);
}
