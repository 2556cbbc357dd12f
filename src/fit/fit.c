#include "fit/fit.h"

#include <inttypes.h>

#include "base/scan.h"
#include "base/source.h"
#include "base/utf16.h"
#include "fit/clean.h"
#include "fit/page.h"

#define SMALLEST_WINDOW BUFFER_SIZE(4 << 20, 16 << 10)
#define FEWEST_ENTRIES BUFFER_SIZE(32 << 10, 512)
#define PORTION BUFFER_SIZE(64 << 10, 8 << 10)

enum {
    LARGEST_BUDGET = 1 << 24, /* for sizing memory */
    MOST_SIZE_A_TOKEN = 64,   /* more data than this cannot be packed into the budget */
    USUAL_SIZE_A_TOKEN = 5,
    SHORT_STRING = 160, /* strings give way down to this before records do */
    MOST_TRIES = 14,
    FULL_PERCENT = 93,
    POOR_PERCENT = 75,
    OUTLINE_TOKENS = 500, /* from here on, no key of the root gives way to fill the budget */
};

struct fitting {
    const struct fit_options *options;
    struct fitted *fitted;
    struct toon_error *error;
    struct cleaner cleaner;
    struct part_finder finder;
    struct sieve sieve;
    struct buffer start; /* of the input, as it came; all of it, if it is short enough to fit */
    bool binary, has_saved, found;
    const char *saved;
    uint64_t max_tokens;
    struct page page;
    struct buffer draft;
};

static bool take_portion(struct fitting *fitting, struct buffer *raw, bool last,
                         struct buffer *clean)
{
    size_t used = raw->length;
    if (!fitting->binary &&
        !(clean_bytes(&fitting->cleaner, (struct span){ raw->bytes, raw->length }, last, clean,
                      &used) &&
          finder_add(&fitting->finder, (struct span){ clean->bytes, clean->length })))
        return false;
    memmove(raw->bytes, raw->bytes + used, raw->length - used);
    raw->length -= used;
    return true;
}

static bool read_input(struct fitting *fitting, struct toon_source source)
{
    struct utf16_source utf16;
    struct buffer raw = { 0 }, clean = { 0 };
    bool more = utf16_open(&utf16, &source, fitting->error);
    while (more && (buffer_reserve(&raw, PORTION) || error_memory(fitting->error))) {
        char *const fresh = raw.bytes + raw.length;
        const ptrdiff_t count = source_read_fully(&source, fresh, PORTION);
        if (count < 0) {
            error_system(fitting->error, "read the input");
            break;
        }
        const struct span portion = { fresh, (size_t)count };
        fitting->binary |= fitting->fitted->bytes_read == 0 && looks_binary(portion);
        fitting->fitted->bytes_read += portion.length;
        raw.length += portion.length;
        more = portion.length == PORTION;
        if (!buffer_append(&fitting->start, fresh,
                           fitting->start.length < fitting->finder.window ? portion.length : 0) ||
            !take_portion(fitting, &raw, !more, &clean))
            more = error_memory(fitting->error);
    }
    utf16_close(&utf16);
    buffer_free(&raw);
    buffer_free(&clean);
    return !error_failed(fitting->error) &&
           (finder_finish(&fitting->finder) || error_memory(fitting->error));
}

static uint64_t tokens_of(const struct fitting *fitting, const struct buffer *text)
{
    uint64_t tokens = 0;
    if (text->length > 0 && !error_failed(fitting->error))
        toon_count_buffer(fitting->options->counter, text->bytes, text->length, &tokens,
                          fitting->error);
    return tokens;
}

static void put(struct fitting *fitting, const char *text)
{
    if (!buffer_append(&fitting->draft, text, strlen(text)))
        error_memory(fitting->error);
}

static void put_count(struct fitting *fitting, const char **before, uint64_t count,
                      const char *what)
{
    char text[64];
    snprintf(text, sizeof text, "%s%" PRIu64 " %s%s", *before, count, what, count > 1 ? "s" : "");
    put(fitting, count > 0 ? text : "");
    *before = count > 0 ? ", " : *before;
}

static void end_summary(struct fitting *fitting, bool names_file)
{
    if (!fitting->has_saved && fitting->options->save)
        fitting->saved = fitting->options->save(fitting->options->context);
    fitting->has_saved = true;
    put(fitting, " left out");
    put(fitting, names_file && fitting->saved ? "; " : "");
    put(fitting, names_file && fitting->saved ? fitting->saved : "");
    put(fitting, "\n");
}

static bool has_losses(const struct losses *losses)
{
    return losses->lines + losses->items + losses->fields + losses->empty_fields + losses->bytes >
           0;
}

static void put_summary(struct fitting *fitting)
{
    const struct losses *const losses = &fitting->page.cutter.losses;
    const char *before = "# ";
    put_count(fitting, &before, losses->lines, "line");
    put_count(fitting, &before, losses->items, "item");
    put_count(fitting, &before, losses->fields, "field");
    put_count(fitting, &before, losses->empty_fields, "empty field");
    put_count(fitting, &before, losses->bytes, "byte");
    end_summary(fitting, true);
}

/* Takes the draft if it fits. Returns the share of the budget that it takes, or would. */
static double enter_draft(struct fitting *fitting, bool cut)
{
    const size_t max_bytes = fitting->options->max_bytes;
    const uint64_t tokens = tokens_of(fitting, &fitting->draft);
    const double by_tokens = (double)tokens / (double)fitting->max_tokens;
    const double by_bytes = max_bytes ? (double)fitting->draft.length / (double)max_bytes : 0;
    const double share = by_tokens > by_bytes ? by_tokens : by_bytes;
    if (share <= 1 && (!fitting->found || tokens >= fitting->fitted->tokens)) {
        const struct buffer spare = fitting->fitted->text;
        fitting->fitted->text = fitting->draft;
        fitting->draft = spare;
        fitting->fitted->tokens = tokens;
        fitting->fitted->outcome = cut ? FIT_CUT : FIT_WHOLE;
        fitting->found = true;
    }
    fitting->draft.length = 0;
    return share;
}

static double try_attempt(struct fitting *fitting, struct attempt attempt)
{
    if (!page_write(&fitting->page, attempt, &fitting->draft))
        return 1;
    const bool cut = has_losses(&fitting->page.cutter.losses);
    if (cut)
        put_summary(fitting);
    return enter_draft(fitting, cut);
}

/* Turns one knob of the attempt, between a value that is taken to fit and one that does not. */
static void search(struct fitting *fitting, struct attempt *attempt, uint64_t *knob, uint64_t low,
                   uint64_t high)
{
    for (unsigned tries = 0; tries < MOST_TRIES && low + 1 < high && !error_failed(fitting->error);
         tries++) {
        *knob = *knob <= low || *knob >= high ? low + (high - low) / 2 : *knob;
        const double share = try_attempt(fitting, *attempt);
        if (share <= 1 && share * 100 >= FULL_PERCENT)
            return;
        *(share <= 1 ? &low : &high) = *knob;
        /* In proportion at first; what does not answer to that is bisected. */
        const double next =
            (double)*knob * (FULL_PERCENT + 100) / 200 / (share > 0.01 ? share : 0.01);
        *knob = (tries < 3 || high > 4 * low) && next < (double)high
                    ? (uint64_t)next + (share <= 1) * *knob / 8 * (tries > 1)
                    : high;
    }
}

static bool is_wasteful(const struct fitting *fitting)
{
    const size_t max_bytes = fitting->options->max_bytes;
    return !error_failed(fitting->error) &&
           (!fitting->found ||
            (fitting->fitted->tokens * 100 < fitting->max_tokens * POOR_PERCENT &&
             (max_bytes == 0 || fitting->fitted->text.length * 100 < max_bytes * POOR_PERCENT)));
}

static void shorten(struct fitting *fitting)
{
    const uint64_t size = fitting->page.size, usual = fitting->max_tokens * USUAL_SIZE_A_TOKEN;
    struct attempt attempt = { UINT64_MAX, SHORT_STRING, COARSE };
    if (page_size_with(&fitting->page, SHORT_STRING) / (4 * USUAL_SIZE_A_TOKEN) <=
            fitting->max_tokens &&
        try_attempt(fitting, attempt) <= 1) {
        attempt.longest_string = usual / 2;
        search(fitting, &attempt, &attempt.longest_string, SHORT_STRING, size + 1);
        return;
    }
    attempt.allowance = usual;
    search(fitting, &attempt, &attempt.allowance, 0, size);
    /* Tokens rise in steps, and not always with the allowance, so a poor result is looked around.
     */
    const enum grain finest = fitting->max_tokens < OUTLINE_TOKENS ? FINE_AT_THE_ROOT : FINE;
    for (enum grain grain = FINE; grain <= finest; grain++)
        for (uint64_t allowance = attempt.allowance / 2 + NODE_WEIGHT, tries = 0;
             tries < 3 * MOST_TRIES && is_wasteful(fitting);
             tries++, allowance += allowance / 16 + 1)
            try_attempt(fitting, (struct attempt){ allowance, SHORT_STRING, grain });
}

/* For binary data, and for a budget that has room for nothing else. */
static void state_size(struct fitting *fitting)
{
    for (int names_file = 1; names_file >= 0 && !fitting->found; names_file--) {
        const char *before = fitting->binary ? "# binary data: " : "# ";
        put_count(fitting, &before, fitting->fitted->bytes_read, "byte");
        end_summary(fitting, names_file);
        enter_draft(fitting, true);
    }
}

/* Makes the input, if it is short, the output to beat. It is written with its own bytes, unless
 * some are not UTF-8. Returns whether it fits. */
static bool weigh_input(struct fitting *fitting)
{
    const struct buffer *const input = &fitting->start;
    if (input->length < fitting->fitted->bytes_read || fitting->binary ||
        input->length / (2 * MOST_SIZE_A_TOKEN) > fitting->max_tokens ||
        (input->length > 0 && scan_valid_utf8(input->bytes, input->length) < input->length))
        return false;
    fitting->fitted->tokens = tokens_of(fitting, input);
    return fitting->fitted->tokens <= fitting->max_tokens;
}

static void fit_page(struct fitting *fitting, bool input_fits)
{
    if (input_fits)
        fitting->max_tokens = fitting->fitted->tokens - 1;
    if (!fitting->sieve.has_lost &&
        fitting->page.size / MOST_SIZE_A_TOKEN <= fitting->options->max_tokens &&
        !(input_fits && fitting->finder.mended > 0))
        try_attempt(fitting, LOSSLESS);
    if (!fitting->found && !input_fits)
        shorten(fitting);
}

bool fit(struct toon_source source, const struct fit_options *options, struct fitted *fitted,
         struct toon_error *error)
{
    const size_t budget =
        options->max_tokens < LARGEST_BUDGET ? (size_t)options->max_tokens : LARGEST_BUDGET;
    const size_t window =
        budget * MOST_SIZE_A_TOKEN > SMALLEST_WINDOW ? budget * MOST_SIZE_A_TOKEN : SMALLEST_WINDOW;
    struct fitting fitting = {
        options,
        fitted,
        error,
        .finder = { .window = window, .take = sieve_take, .context = &fitting.sieve },
        .sieve = { .most_entries = 4 * budget > FEWEST_ENTRIES ? 4 * budget : FEWEST_ENTRIES,
                   .most_bytes = window,
                   .keep = options->keep },
        .max_tokens = options->max_tokens,
    };
    struct tape tape;
    *fitted = (struct fitted){ .outcome = FIT_UNCHANGED };
    tape_open(&tape, error);
    const bool input_fits = read_input(&fitting, source) && weigh_input(&fitting);
    buffer_free(&fitting.finder.pending);
    if (!error_failed(error) && !fitting.binary && !(input_fits && fitted->tokens < 2) &&
        page_open(&fitting.page, &tape, &fitting.sieve, options->counter))
        fit_page(&fitting, input_fits);
    if (!error_failed(error) && !input_fits)
        state_size(&fitting);
    if (!fitting.found) {
        fitted->text = fitting.start;
        fitting.start = (struct buffer){ 0 };
    }
    page_close(&fitting.page);
    tape_close(&tape);
    sieve_free(&fitting.sieve);
    buffer_free(&fitting.start);
    buffer_free(&fitting.draft);
    return !error_failed(error);
}
