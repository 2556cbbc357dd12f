/* Tables of options, which the commands and the public calls read alike. A misused option is a
 * TOON_EOPTION in `error`. */
#ifndef API_OPTION_H
#define API_OPTION_H

#include <stddef.h>

#include "base/error.h"
#include "toon_prompt.h"

/* What a setter is given. The option has a value if its row names one, and only then. */
struct option_use {
    struct toon_option option;
    const struct option_row *row;
    void *target; /* the group's settings, or the row's field in them */
    struct toon_error *error;
};

/* A table of these ends with a zeroed one. */
struct option_row {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its name in --help, or NULL for a flag */
    const char *help;
    void (*set)(const struct option_use *use);
    size_t offset; /* of the field */
    union {
        uint8_t constant; /* for a setter that several rows share */
        struct {
            uint64_t lowest, highest; /* for option_set_number */
        };
    };
};

/* A table, and the settings that it fills in. A list of these ends with a zeroed one. */
struct option_group {
    const struct option_row *rows;
    void *settings;
};

/* The end of a row that only stores a field. The field's type chooses the setter. */
/* clang-format off */
#define OPTION_FIELD(type, field)                   \
    .set = _Generic(((type *)0)->field,             \
                    bool: option_set_flag,          \
                    const char *: option_set_text,  \
                    uint64_t: option_set_number),   \
    .offset = offsetof(type, field)
/* clang-format on */

void option_set_flag(const struct option_use *use);
void option_set_text(const struct option_use *use);
void option_set_number(const struct option_use *use);
void option_set_indent(const struct option_use *use); /* a uint8_t */
void option_set_spec3(const struct option_use *use);  /* a bool */

void option_apply(const struct option_row *row, void *settings, const char *value,
                  struct toon_error *error);

/* Looks up and applies each of a caller's options, which may be NULL. */
void options_apply(const struct option_group *groups, const struct toon_option *options,
                   struct toon_error *error);

uint64_t option_number(struct toon_option option, uint64_t lowest, uint64_t highest,
                       struct toon_error *error);

/* For a name that goes into the output. Returns it. */
const char *option_utf8(const char *name, struct toon_error *error);

static inline struct toon_listener listener_or_none(const struct toon_listener *listener)
{
    return listener ? *listener : (struct toon_listener){ 0 };
}

#endif
