/* Options by name, which the commands and the public calls read alike. A misused one is a
 * TOON_EOPTION in `error`. */
#ifndef API_OPTION_H
#define API_OPTION_H

#include "base/error.h"
#include "toon_prompt.h"

#define OPTION_EACH(option, options)                                                               \
    for (const struct toon_option *(option) = (options); (option) && (option)->name; (option)++)

/* Whether the option has this name, and rightly lacks a value, or has one. */
bool option_is_flag(struct toon_option option, const char *name, struct toon_error *error);
bool option_has_value(struct toon_option option, const char *name, struct toon_error *error);

void option_refuse(struct toon_option option, struct toon_error *error);

uint64_t option_number(struct toon_option option, uint64_t lowest, uint64_t highest,
                       struct toon_error *error);

/* For a name that goes into the output. Returns it. */
const char *option_utf8(const char *name, struct toon_error *error);

/* Of the value of --spec. */
bool option_names_spec_3(const char *value, struct toon_error *error);

/* Returns whether it is one of the options that every way of decoding takes. */
bool decoding_take_option(struct toon_decode_options *decoding, struct toon_option option,
                          struct toon_error *error);

static inline struct toon_listener listener_or_none(const struct toon_listener *listener)
{
    return listener ? *listener : (struct toon_listener){ 0 };
}

#endif
