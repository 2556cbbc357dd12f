/* What toon_fit shares with the commands that fit. */
#ifndef API_FITTING_H
#define API_FITTING_H

#include "api/option.h"
#include "fit/fit.h"

/* It points into the options, and must not move while it is open. */
struct fit_settings {
    struct fit_options options;
    const char *tokenizer;
    const char *keep, *folder; /* or NULL */
    regex_t compiled;
    bool explain;
    bool has_budget; /* the user gave one */
    struct toon_listener notes;
    struct toon_error unsaved; /* why a copy was not saved; the text is fitted all the same */
};

#define FIT_DEFAULTS                                                                               \
    {                                                                                              \
        .options.max_tokens = 4000                                                                 \
    }

/* Both fill in a fit_settings. */
extern const struct option_row budget_options[], fitting_options[];

/* After the last option. They need closing whether or not this succeeds. */
bool fit_settings_open(struct fit_settings *settings, struct toon_error *error);
void fit_settings_close(struct fit_settings *settings);

bool fit_source(struct toon_source source, struct fit_settings *settings, struct fitted *fitted,
                struct toon_error *error);

#endif
