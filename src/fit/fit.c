/* The way through: segment, score, select, write. */
#include "fit/fit.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf16.h"
#include "fit/reader.h"
#include "fit/score.h"
#include "fit/select.h"
#include "fit/write.h"
#include "tokens/meter.h"

enum {
    MOST_SIZE_A_TOKEN = 48, /* more data than this is not tried whole */
    COUNTED_PORTION = 8 << 10,
    MOST_MISJUDGED = 4, /* times; a draft is counted no further */
    LONGER_SUMMARY = 4, /* tokens, for its other counts */
    MOST_CORRECTIONS = 3,
};

/* Shares of the budget: what a draft is made for, what is good enough, and what it is made for if
 * it is still over after all corrections. */
static const double TARGET_SHARE = 0.985, ENOUGH_SHARE = 0.95, FALLBACK_SHARE = 0.8;

struct fitting {
    struct document document;
    struct fit_reader reader;
    struct fitted *fitted;
    bool has_saved, found;
    const char *saved;
    struct buffer draft;
};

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
    const uint64_t tokens =
        count_tokens(&fitting->document, &fitting->draft, MOST_MISJUDGED * most);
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
    losses.counts[LOST_COLOURS] = fitting->reader.cleaner.spelled_colours;
    losses.counts[LOST_ILL_FORMED] = fitting->reader.cleaner.ill_formed;
    if (has_losses(&losses) && !append_summary(&fitting->draft, &losses, saved_words(fitting)))
        error_memory(fitting->document.error);
    return offer_draft(fitting, has_losses(&losses), most);
}

static void offer_input(struct fitting *fitting)
{
    const struct document *const document = &fitting->document;
    const uint64_t most = document->options->max_tokens;
    const uint64_t tokens = count_tokens(document, &fitting->reader.text, most);
    if (tokens > most)
        return;
    struct buffer *const copy =
        fitting->reader.cleaner.changed ? &fitting->draft : &fitting->fitted->text;
    if (!buffer_append(copy, fitting->reader.text.bytes, fitting->reader.text.length))
        error_memory(document->error);
    if (fitting->reader.cleaner.changed) {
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
        return INFINITY;
    }
    return offer_with_summary(fitting, writer.losses, most);
}

/* With the JSON packed, and nothing left out. */
static void offer_packed(struct fitting *fitting, uint64_t most)
{
    const struct run run = document_lines(&fitting->document);
    uint64_t size = 0;
    RUN_EACH (unit, run) {
        size += unit->role == ROLE_VALUE ? node_size(unit->node, most * MOST_SIZE_A_TOKEN)
                                         : unit->length;
        unit->kept = true;
    }
    if (size / MOST_SIZE_A_TOKEN <= most)
        offer_units(fitting, true, most);
}

/* The selector's costs are exact for lines and close for JSON, so the first draft mostly does. */
static void offer_cuts(struct fitting *fitting)
{
    struct document *const document = &fitting->document;
    const uint64_t most = document->options->max_tokens;
    if (!append_size(&fitting->draft, fitting->reader.cleaner.bytes_read, false,
                     saved_words(fitting)))
        error_memory(document->error);
    const uint64_t summary = count_tokens(document, &fitting->draft, most) + LONGER_SUMMARY;
    fitting->draft.length = 0;
    uint64_t allowance = most > summary ? (uint64_t)((double)(most - summary) * TARGET_SHARE) : 0;
    /* The allowances that are known to fit, and not to. */
    uint64_t low = 0, high = MOST_MISJUDGED * most;
    for (unsigned corrections = 0; allowance > low && !error_failed(document->error);
         corrections++) {
        const bool has_enough = select_units(document, allowance) < allowance / 2;
        const double share = offer_units(fitting, false, most);
        const bool is_last = corrections >= MOST_CORRECTIONS;
        if ((share <= 1 && (share >= ENOUGH_SHARE || has_enough)) || (fitting->found && is_last))
            return;
        *(share <= 1 ? &low : &high) = allowance;
        const double next = (double)allowance * (is_last ? FALLBACK_SHARE : TARGET_SHARE) /
                            fmin(share, MOST_MISJUDGED);
        allowance =
            next > (double)low && next < (double)high ? (uint64_t)next : low + (high - low) / 2;
    }
}

/* For binary data, and for a budget that has room for nothing else. */
static void offer_size(struct fitting *fitting)
{
    const char *const choices[] = { saved_words(fitting), NULL };
    for (size_t i = 0; i < COUNT_OF(choices) && !fitting->found; i++) {
        if (!append_size(&fitting->draft, fitting->reader.cleaner.bytes_read,
                         fitting->reader.cleaner.binary, choices[i]))
            error_memory(fitting->document.error);
        offer_draft(fitting, true, fitting->document.options->max_tokens);
    }
}

static void fit_text(struct fitting *fitting)
{
    struct document *const document = &fitting->document;
    struct fit_reader *const reader = &fitting->reader;
    if (reader->cleaner.ended)
        offer_input(fitting);
    /* Of input that fits, only JSON is rewritten, and only to save tokens. */
    const bool fits = fitting->found;
    if ((fits && (reader->cleaner.ill_formed > 0 || fitting->fitted->tokens <= 1)) ||
        !fit_reader_find_json(reader) || (fits && !fit_reader_has_only_json(reader)) ||
        !fit_reader_segment(reader))
        return;
    if (reader->blocks.count > 0 && !reader->has_thinned)
        offer_packed(fitting, fits ? fitting->fitted->tokens - 1 : document->options->max_tokens);
    if (fitting->found || document->count == 1)
        return;
    find_headings(document_lines(document));
    if (split_values(document) && score_units(document))
        offer_cuts(fitting);
}

bool fit(struct toon_source source, const struct fit_options *options, struct fitted *fitted,
         struct toon_error *error)
{
    struct fitting fitting = { .document = { .options = options, .error = error },
                               .fitted = fitted };
    struct utf16_source utf16;
    *fitted = (struct fitted){ .outcome = FIT_UNCHANGED };
    tree_open(&fitting.document.tree, error);
    if (utf16_open(&utf16, &source, error) &&
        fit_reader_open(&fitting.reader, &fitting.document, source) &&
        !fitting.reader.cleaner.binary)
        fit_text(&fitting);
    if (!fitting.found && !error_failed(error))
        offer_size(&fitting);
    fitted->bytes_read = fitting.reader.cleaner.bytes_read;
    fit_reader_close(&fitting.reader);
    utf16_close(&utf16);
    tree_close(&fitting.document.tree);
    free(fitting.document.units);
    buffer_free(&fitting.draft);
    return !error_failed(error);
}
