#include "api/fitting.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/tokenizer.h"
#include "base/scan.h"
#include "fit/saving.h"

static void set_budget(const struct option_use *use)
{
    struct fit_settings *const settings = use->target;
    settings->options.max_tokens =
        option_number(use->option, FIT_FEWEST_TOKENS, UINT32_MAX, use->error);
    settings->has_budget = true;
}

const struct option_row budget_options[] = {
    { "max-tokens", 'n', "N", "the budget, at least 50", .set = set_budget },
    { 0 },
};

static void set_query(const struct option_use *use)
{
    struct fit_settings *const settings = use->target;
    if (settings->options.query)
        error_set(use->error, TOON_EOPTION, "--query takes one text; put all its words in that");
    settings->options.query = use->option.value;
}

static void set_keep(const struct option_use *use)
{
    struct fit_settings *const settings = use->target;
    if (settings->keep)
        error_set(use->error, TOON_EOPTION, "--keep takes one expression; join several with |");
    settings->keep = use->option.value;
    /* regcomp would take Perl's \d for the letter, and so keep nothing. */
    for (const char *at = settings->keep; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (at[1] == 'd' || at[1] == 'D')
            error_set(use->error, TOON_EOPTION,
                      "--keep takes a POSIX expression, where a digit is [0-9]");
}

static void set_folder(const struct option_use *use)
{
    struct fit_settings *const settings = use->target;
    const char *const name = settings->folder = use->option.value;
    if (!*name || strchr(name, '\n') || scan_valid_utf8(name, strlen(name)) < strlen(name))
        error_set(use->error, TOON_EOPTION,
                  "--save takes a folder whose name is one line of UTF-8");
}

const struct option_row fitting_options[] = {
    { "query", 'q', "TEXT", "keep what is relevant to these words, with its context",
      .set = set_query },
    { "keep", 0, "REGEX", "keep the lines and records that match, before others", .set = set_keep },
    { "save", 0, "DIR", "keep the whole text there if anything is cut, and name the file",
      .set = set_folder },
    { "explain", 0, NULL, "say on stderr what was read and written",
      OPTION_FIELD(struct fit_settings, explain) },
    { 0 },
};

bool fit_settings_open(struct fit_settings *settings, struct toon_error *error)
{
    if (error_failed(error))
        return false;
    const int fault =
        settings->keep ? regcomp(&settings->compiled, settings->keep, REG_EXTENDED) : 0;
    if (fault) {
        char reason[100];
        regerror(fault, &settings->compiled, reason, sizeof reason);
        return error_set(error, TOON_EOPTION, "--keep takes an extended regular expression: %s",
                         reason);
    }
    settings->options.keep = settings->keep ? &settings->compiled : NULL;
    settings->options.counter = toon_counter_open(settings->tokenizer, error);
    return settings->options.counter != NULL;
}

void fit_settings_close(struct fit_settings *settings)
{
    if (settings->options.keep)
        regfree(&settings->compiled);
    toon_counter_free(settings->options.counter);
}

bool fit_source(struct toon_source source, struct fit_settings *settings, struct fitted *fitted,
                struct toon_error *error)
{
    static const char *const outcomes[] = { "unchanged", "nothing left out", "with cuts" };
    struct fit_options options = settings->options;
    struct saving saving = { .descriptor = -1 };
    if (settings->folder) {
        source = saving_open(&saving, settings->folder, source);
        options.save = saving_keep;
        options.context = &saving;
    }
    const bool done = fit(source, &options, fitted, error);
    saving_close(&saving);
    if (done && fitted->outcome == FIT_CUT && error_failed(&saving.error))
        settings->unsaved = saving.error;
    if (done && settings->explain)
        listener_note(
            &settings->notes, "read %" PRIu64 " bytes; wrote %" PRIu64 " of %" PRIu64 " tokens, %s",
            fitted->bytes_read, fitted->tokens, options.max_tokens, outcomes[fitted->outcome]);
    return done;
}

struct toon_fitter {
    struct fit_settings settings;
    char *query, *folder; /* copies, so that the caller's options need not last */
};

static const char *copy_text(const char *text, char **copy, struct toon_error *error)
{
    if (text && !(*copy = strdup(text)))
        error_memory(error);
    return *copy;
}

struct toon_fitter *toon_fitter_new(const struct toon_option *options,
                                    const struct toon_listener *listener, struct toon_error *error)
{
    struct toon_error spare;
    struct toon_fitter *const fitter = malloc(sizeof *fitter);
    error = error_begin(error, &spare);
    if (!fitter) {
        error_memory(error);
        return NULL;
    }
    *fitter = (struct toon_fitter){ .settings = FIT_DEFAULTS };
    struct fit_settings *const settings = &fitter->settings;
    settings->notes = listener_or_none(listener);
    const struct option_group groups[] = {
        { budget_options, settings },
        { checked_tokenizer_options, &settings->tokenizer },
        { fitting_options, settings },
        { 0 },
    };
    options_apply(groups, options, error);
    settings->options.query = copy_text(settings->options.query, &fitter->query, error);
    settings->folder = copy_text(settings->folder, &fitter->folder, error);
    if (fit_settings_open(settings, error))
        return fitter;
    toon_fitter_free(fitter);
    return NULL;
}

void toon_fitter_free(struct toon_fitter *fitter)
{
    if (!fitter)
        return;
    fit_settings_close(&fitter->settings);
    free(fitter->query);
    free(fitter->folder);
    free(fitter);
}

char *toon_fitter_fit(struct toon_fitter *fitter, struct toon_source text, size_t *result_length,
                      struct toon_error *error)
{
    struct toon_error spare;
    struct fitted fitted = { .tokens = 0 };
    error = error_begin(error, &spare);
    if (!fitter) {
        error_set(error, TOON_EOPTION, "there is no fitter");
    } else {
        fitter->settings.unsaved = *error;
        if (fit_source(text, &fitter->settings, &fitted, error))
            *error = fitter->settings.unsaved;
    }
    return buffer_release(&fitted.text, result_length, error);
}

char *toon_fit(struct toon_source text, size_t *result_length, const struct toon_option *options,
               const struct toon_listener *listener, struct toon_error *error)
{
    struct toon_error spare;
    error = error_begin(error, &spare);
    struct toon_fitter *const fitter = toon_fitter_new(options, listener, error);
    char *const result = fitter ? toon_fitter_fit(fitter, text, result_length, error)
                                : buffer_release(&(struct buffer){ 0 }, result_length, error);
    toon_fitter_free(fitter);
    return result;
}
