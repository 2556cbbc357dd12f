/* The way through: segment, score, select, write. */
#include "fit/fit.h"

#include <stdlib.h>

#include "base/utf16.h"
#include "base/utf8.h"
#include "fit/clean.h"
#include "fit/score.h"
#include "fit/segment.h"
#include "fit/select.h"
#include "fit/write.h"
#include "tokens/meter.h"

/* What is held at once, unless the budget calls for more. */
#define SMALLEST_WINDOW BUFFER_SIZE(4 << 20, 16 << 10)
#define FEWEST_UNITS BUFFER_SIZE(32 << 10, 512)
#define FEWEST_VALUES BUFFER_SIZE(320000, 16000)

enum {
    LARGEST_BUDGET = 1 << 23, /* for sizing memory */
    LONGEST_TOKEN = 128,      /* bytes */
    MOST_SIZE_A_TOKEN = 48,   /* more data than this is not tried whole */
    SURVIVING_BYTES_A_TOKEN = 24,
    COUNTED_PORTION = 8 << 10,
    FULL_PERCENT = 95,
    MOST_IMPROVEMENTS = 3,
};

struct fitting {
    struct document document;
    struct fitted *fitted;
    struct cleaner cleaner;
    struct buffer text, survivors; /* what the units point into */
    struct line_splitter splitter;
    size_t window, most_units, most_values, surviving_bytes;
    bool has_thinned, has_saved, found;
    const char *saved;
    struct buffer draft;
};

static size_t at_least(size_t least, size_t size)
{
    return size > least ? size : least;
}

/* Stops soon after `most`. */
static uint64_t count_tokens(const struct document *document, const struct buffer *text,
                             uint64_t most)
{
    struct meter meter = { .counter = document->options->counter };
    bool counted = true;
    if (text->length / LONGEST_TOKEN > most)
        return UINT64_MAX;
    for (size_t at = 0; counted && at < text->length && meter.tokens <= most; at += COUNTED_PORTION)
        counted =
            meter_add(&meter, text->bytes + at,
                      text->length - at < COUNTED_PORTION ? text->length - at : COUNTED_PORTION);
    if (!meter_finish(&meter) || !counted)
        error_memory(document->error);
    return meter.tokens;
}

static const char *saved_words(struct fitting *fitting)
{
    const struct fit_options *const options = fitting->document.options;
    if (!fitting->has_saved && options->save && !error_failed(fitting->document.error))
        fitting->saved = options->save(options->context);
    fitting->has_saved = true;
    return fitting->saved;
}

/* Takes the draft if it has at most `most` tokens. Returns the share of that which it needs. */
static double offer_draft(struct fitting *fitting, bool is_cut, uint64_t most)
{
    const size_t max_bytes = fitting->document.options->max_bytes;
    const uint64_t tokens = count_tokens(&fitting->document, &fitting->draft, 4 * most);
    const double by_tokens = (double)tokens / (double)most;
    const double by_bytes = max_bytes ? (double)fitting->draft.length / (double)max_bytes : 0;
    const double share = by_tokens > by_bytes ? by_tokens : by_bytes;
    if (share <= 1) {
        const struct buffer spare = fitting->fitted->text;
        *fitting->fitted =
            (struct fitted){ fitting->draft, is_cut ? FIT_CUT : FIT_WHOLE, 0, tokens };
        fitting->draft = spare;
        fitting->found = true;
    }
    fitting->draft.length = 0;
    return share;
}

static double offer_with_summary(struct fitting *fitting, struct losses losses, uint64_t most)
{
    losses.counts[LOST_ILL_FORMED] = fitting->cleaner.ill_formed;
    if (has_losses(&losses) && !append_summary(&fitting->draft, &losses, saved_words(fitting)))
        error_memory(fitting->document.error);
    return offer_draft(fitting, has_losses(&losses), most);
}

static void offer_input(struct fitting *fitting)
{
    const struct document *const document = &fitting->document;
    const uint64_t most = document->options->max_tokens;
    const uint64_t tokens = count_tokens(document, &fitting->text, most);
    if (tokens > most)
        return;
    struct buffer *const copy = fitting->cleaner.changed ? &fitting->draft : &fitting->fitted->text;
    if (!buffer_append(copy, fitting->text.bytes, fitting->text.length))
        error_memory(document->error);
    if (fitting->cleaner.changed) {
        offer_with_summary(fitting, (struct losses){ { 0 } }, most);
    } else {
        fitting->fitted->tokens = tokens;
        fitting->found = true;
    }
}

static double offer_units(struct fitting *fitting, bool is_verbatim, uint64_t most)
{
    struct writer writer = { &fitting->document, .is_verbatim = is_verbatim };
    write_lines(&writer, document_run(&fitting->document, 0), &fitting->draft);
    if (is_verbatim && has_losses(&writer.losses)) { /* the notices of repeats need telling apart */
        fitting->draft.length = 0;
        return 2;
    }
    return offer_with_summary(fitting, writer.losses, most);
}

static struct run input_run(struct document *document)
{
    document->units->count = (uint32_t)document->count - 1;
    return document_run(document, 0);
}

/* Makes room in a long input by keeping only what might still be chosen. */
static bool thin(struct fitting *fitting)
{
    struct document *const document = &fitting->document;
    struct unit *const units = document->units;
    find_headings(input_run(document));
    if (!score_units(document))
        return false;
    select_survivors(document, fitting->surviving_bytes);
    struct buffer survivors = { 0 };
    size_t bytes = 0, count = 1;
    for (size_t i = 1; i < document->count; i++)
        bytes += units[i].kept && units[i].role != ROLE_VALUE ? units[i].length : 0;
    if (!buffer_reserve(&survivors, bytes + 1))
        return error_memory(document->error);
    for (size_t i = 1, previous = 0; i < document->count; i++) {
        if (!units[i].kept)
            continue;
        struct unit *const unit = units + count++;
        *unit = units[i];
        unit->follows &= previous + 1 == i;
        previous = i;
        if (unit->role != ROLE_VALUE) {
            unit->text = memcpy(survivors.bytes + survivors.length, unit->text, unit->length);
            survivors.length += unit->length;
        }
    }
    fitting->has_thinned |= count < document->count;
    document->count = count;
    buffer_free(&fitting->survivors);
    fitting->survivors = survivors;
    return !error_failed(document->error);
}

static bool add_lines(struct fitting *fitting, struct span *text, bool complete)
{
    struct document *const document = &fitting->document;
    while (split_lines(document, &fitting->splitter, text, complete, fitting->most_units) &&
           text->length > 0 && document->count >= fitting->most_units && thin(fitting))
        ;
    return !error_failed(document->error);
}

static bool segment_whole(struct fitting *fitting, struct span text, const struct blocks *blocks)
{
    for (const struct block *block = blocks->found; block < blocks->found + blocks->count;
         block++) {
        struct span before = span_between(text.text, block->text.text);
        if (!add_lines(fitting, &before, true) ||
            !document_add(&fitting->document, (struct unit){ .node = block->value,
                                                             .item_lines = block->item_lines,
                                                             .number = fitting->splitter.lines + 1,
                                                             .lines = block->lines,
                                                             .role = ROLE_VALUE,
                                                             .follows = true }))
            return false;
        fitting->splitter.lines += block->lines;
        text = span_between(span_end(block->text), span_end(text));
    }
    return add_lines(fitting, &text, true);
}

/* JSON in it stays text, since it cannot be held. */
static bool segment_stream(struct fitting *fitting, struct span text)
{
    while (add_lines(fitting, &text, fitting->cleaner.ended) && !fitting->cleaner.ended &&
           thin(fitting)) {
        memmove(fitting->text.bytes, text.text, text.length);
        buffer_set_length(&fitting->text, text.length);
        if (!cleaner_read(&fitting->cleaner, &fitting->text, fitting->window,
                          fitting->document.error))
            return false;
        text = (struct span){ fitting->text.bytes, fitting->text.length };
    }
    return !error_failed(fitting->document.error);
}

/* With the JSON packed, and nothing left out. */
static void offer_packed(struct fitting *fitting, uint64_t most)
{
    const struct run run = input_run(&fitting->document);
    uint64_t size = 0;
    RUN_EACH (unit, run) {
        size += unit->role == ROLE_VALUE ? node_size(unit->node, most * MOST_SIZE_A_TOKEN)
                                         : unit->length;
        unit->kept = true;
    }
    if (!fitting->has_thinned && size / MOST_SIZE_A_TOKEN <= most)
        offer_units(fitting, true, most);
}

/* The selector's costs are exact for lines and close for JSON, so the first draft mostly does. */
static void offer_cuts(struct fitting *fitting)
{
    struct document *const document = &fitting->document;
    const uint64_t most = document->options->max_tokens;
    if (!append_size(&fitting->draft, fitting->cleaner.bytes_read, false, saved_words(fitting)))
        error_memory(document->error);
    const uint64_t summary = count_tokens(document, &fitting->draft, most) + most / 100 + 4;
    fitting->draft.length = 0;
    uint64_t low = 0, high = UINT64_MAX, allowance = most > summary ? most - summary : 0;
    for (unsigned tries = 0; allowance > low && !error_failed(document->error); tries++) {
        const uint64_t spent = select_units(document, allowance);
        const double share = offer_units(fitting, false, most);
        if (fitting->found &&
            (tries >= MOST_IMPROVEMENTS ||
             (share <= 1 && (share * 100 >= FULL_PERCENT || spent < allowance / 2))))
            return;
        *(share <= 1 ? &low : &high) = allowance;
        const double aim = tries < MOST_IMPROVEMENTS ? 0.985 : 0.8;
        const double next = (double)allowance * aim / (share < 0.25 ? 0.25 : share > 4 ? 4 : share);
        allowance = next > (double)low && next < (double)high
                        ? (uint64_t)next
                        : low + (high - low) / 2 * (high < UINT64_MAX);
    }
}

/* For binary data, and for a budget that has room for nothing else. */
static void offer_size(struct fitting *fitting)
{
    const char *const choices[] = { saved_words(fitting), NULL };
    for (size_t i = 0; i < COUNT_OF(choices) && !fitting->found; i++) {
        if (!append_size(&fitting->draft, fitting->cleaner.bytes_read, fitting->cleaner.binary,
                         choices[i]))
            error_memory(fitting->document.error);
        offer_draft(fitting, true, fitting->document.options->max_tokens);
    }
}

static bool is_only_json(struct span text, const struct blocks *blocks)
{
    return blocks->count == 1 && text.length == blocks->found->text.length &&
           !span_starts(span_trim(text), "data:");
}

static void fit_text(struct fitting *fitting)
{
    struct document *const document = &fitting->document;
    struct span text = { fitting->text.bytes, fitting->text.length };
    struct blocks blocks = { .count = 0 };
    const bool is_whole = fitting->cleaner.ended;
    span_take(&text, UTF8_BOM);
    if (is_whole)
        offer_input(fitting);
    const bool may_pack =
        !fitting->found || (fitting->cleaner.ill_formed == 0 && fitting->fitted->tokens > 1);
    if (!may_pack ||
        (is_whole && !find_blocks(&document->tape, text, fitting->most_values, &blocks)))
        return;
    if (fitting->found && !is_only_json(text, &blocks))
        return;
    if (!document_add(document, (struct unit){ .role = ROLE_VALUE, .first = 1 }) ||
        !(is_whole ? segment_whole(fitting, text, &blocks) : segment_stream(fitting, text)))
        return;
    if (blocks.count > 0)
        offer_packed(fitting,
                     fitting->found ? fitting->fitted->tokens - 1 : document->options->max_tokens);
    if (fitting->found || document->count == 1)
        return;
    find_headings(input_run(document));
    if (split_values(document) && score_units(document))
        offer_cuts(fitting);
}

bool fit(struct toon_source source, const struct fit_options *options, struct fitted *fitted,
         struct toon_error *error)
{
    const size_t budget =
        options->max_tokens < LARGEST_BUDGET ? (size_t)options->max_tokens : LARGEST_BUDGET;
    struct fitting fitting = { .document = { .options = options, .error = error },
                               .fitted = fitted,
                               .window = at_least(SMALLEST_WINDOW, budget * LONGEST_TOKEN),
                               .most_units = at_least(FEWEST_UNITS, budget * 4),
                               .most_values = at_least(FEWEST_VALUES, budget * 4),
                               .surviving_bytes = at_least(SMALLEST_WINDOW / 64,
                                                           budget * SURVIVING_BYTES_A_TOKEN) };
    struct utf16_source utf16;
    *fitted = (struct fitted){ .outcome = FIT_UNCHANGED };
    tape_open(&fitting.document.tape, error);
    if (utf16_open(&utf16, &source, error)) {
        fitting.cleaner.source = source;
        if (cleaner_read(&fitting.cleaner, &fitting.text, fitting.window + 1, error) &&
            !fitting.cleaner.binary)
            fit_text(&fitting);
    }
    if (!fitting.found && !error_failed(error))
        offer_size(&fitting);
    fitted->bytes_read = fitting.cleaner.bytes_read;
    utf16_close(&utf16);
    tape_close(&fitting.document.tape);
    free(fitting.document.units);
    buffer_free(&fitting.cleaner.raw);
    buffer_free(&fitting.text);
    buffer_free(&fitting.survivors);
    buffer_free(&fitting.draft);
    return !error_failed(error);
}
