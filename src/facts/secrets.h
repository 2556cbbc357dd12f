/* The parts of redaction. A name tells how little its value need look like a secret, and each
 * finder marks the bytes that it takes for one. No finder looks further than a fixed distance
 * unless it marks what it passes, which keeps the time linear. */
#ifndef FACTS_SECRETS_H
#define FACTS_SECRETS_H

#include "base/span.h"

enum { LONGEST_NAME = 80, JUDGED_BYTES = 256 };

/* From the least suspect to the most. */
enum secrecy {
    NAMES_PUBLIC,   /* checksum, id: even a random value stays */
    NAMES_OTHER,    /* only a random value goes */
    NAMES_HINT,     /* key, session: also a long hexadecimal one */
    NAMES_TOKEN,    /* token, auth: also any mix of letters and digits */
    NAMES_PASSWORD, /* password, api_key: all but a placeholder */
};

struct secret_name {
    struct span text;
    enum secrecy secrecy;
};

/* The text is followed by a NUL, and may hold others. */
struct secret_scan {
    struct span text;
    uint8_t *marks; /* a bit for each byte */
};

static inline bool is_quote(char byte)
{
    return byte == '"' || byte == '\'' || byte == '`';
}

/* Letters, digits and `others`; no more than `most` bytes. */
static inline struct span run_of(const char *start, const char *others, size_t most)
{
    size_t length = 0;
    while (length < most &&
           (is_alphanumeric(start[length]) || byte_is_among(start[length], others)))
        length++;
    return (struct span){ start, length };
}

/* Up to the end of the line, one of `stops`, or JUDGED_BYTES. */
static inline struct span run_until(const char *start, const char *stops)
{
    size_t length = 0;
    while (length < JUDGED_BYTES && start[length] && start[length] != '\n' &&
           start[length] != '\r' && !byte_is_among(start[length], stops))
        length++;
    return (struct span){ start, length };
}

/* Past any of `bytes`, but no further than a name is long. */
static inline const char *skip_any(const char *at, const char *bytes)
{
    for (size_t left = LONGEST_NAME; left > 0 && byte_is_among(*at, bytes); left--)
        at++;
    return at;
}

/* A newline for a carriage return, and before the text's start. */
static inline char byte_before(const struct secret_scan *scan, const char *at, size_t distance)
{
    const bool exists = (size_t)(at - scan->text.text) >= distance;
    return (char)(exists && *(at - distance) != '\r' ? *(at - distance) : '\n');
}

/* redact.c */
void secret_mark(struct secret_scan *scan, struct span secret);

/* secret_names.c */
enum secrecy secrecy_of(struct span name);

/* Takes the next run of digits, or word of snake_case or camelCase. Empty at the end. */
struct span take_name_word(struct span *name);

/* Whatever its case. `words` is in lower case, with a space around each, so one strstr finds it. */
bool is_listed(struct span word, const char *words);
bool has_no_small_letter(struct span text);

/* secret_values.c */
bool value_is_random(struct span value);
bool value_is_wordy(struct span value);
bool value_is_placeholder(struct span value);
bool value_is_secret(struct secret_name name, struct span value);

/* secret_shapes.c: these need no name, and return where the next may start. `name` is the word
 * before, if it is near. */
const char *find_shaped_secret(struct secret_scan *scan, const char *start, struct span name);
const char *find_private_key(struct secret_scan *scan, const char *dashes);

/* secret_assignments.c */
void find_named_secret(struct secret_scan *scan, struct secret_name name);

/* Marks the literal or shell word at `at`, if it is a secret under that name. */
void find_secret_argument(struct secret_scan *scan, struct secret_name name, const char *at);

/* secret_logins.c: `word` may open a URL, a header or a manifest's data. */
void find_login(struct secret_scan *scan, struct span word);

/* Whether it is a command, such as curl, that has a short option for a password. */
bool takes_password(struct span word);
void find_command_login(struct secret_scan *scan, struct span command);

#endif
