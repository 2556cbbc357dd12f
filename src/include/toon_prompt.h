/* libtoon: data into a prompt, and out of a model's reply. toon_prompt(3) is the manual.
 *
 * Each call does what a command does, and returns terminated text for the caller to free(), or
 * NULL on failure. Every pointer that it takes may be NULL. */
#ifndef TOON_PROMPT_H
#define TOON_PROMPT_H

#include "toon.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A long option of the command, without its hyphens: { "max-tokens", "500" }. A flag has a NULL
 * value, and a NULL name ends an array of them. One that a call does not know is a TOON_EOPTION. */
struct toon_option {
    const char *name, *value;
};

/* As toon-pack. The listener hears what a budget dropped. */
char *toon_pack(struct toon_source json, size_t *result_length, const struct toon_option *options,
                const struct toon_listener *listener, struct toon_error *error);

/* The same, and *report is JSON for the caller to free(), or NULL on failure:
 * {"records":3,"kept":[0,2],"comments":["1 of 3 records left out"]}. */
char *toon_pack_with_report(struct toon_source json, size_t *result_length,
                            const struct toon_option *options, const struct toon_listener *listener,
                            char **report, struct toon_error *error);

/* As toon-decode --unpack. */
char *toon_unpack(struct toon_source packed, size_t *result_length,
                  const struct toon_option *options, const struct toon_listener *listener,
                  struct toon_error *error);

/* As toon-fit, whose options are max-tokens, tokenizer, query, keep, save and explain. */
char *toon_fit(struct toon_source text, size_t *result_length, const struct toon_option *options,
               const struct toon_listener *listener, struct toon_error *error);

/* To fit many texts with one set-up. The options are copied, and the listener's context must last.
 * One thread at a time may use a fitter, and what it gives for a text never depends on the others.
 */
struct toon_fitter;
struct toon_fitter *toon_fitter_new(const struct toon_option *options,
                                    const struct toon_listener *listener, struct toon_error *error);
char *toon_fitter_fit(struct toon_fitter *fitter, struct toon_source text, size_t *result_length,
                      struct toon_error *error);
void toon_fitter_free(struct toon_fitter *fitter);

/* As toon-decode --reply. The value of "schema" is the JSON Schema itself. The listener hears of
 * each repair and drop. *report is the JSON of --report, also on failure, for the caller to free();
 * it is NULL only if memory ran out. */
char *toon_read_reply(struct toon_source reply, size_t *result_length,
                      const struct toon_option *options, const struct toon_listener *listener,
                      char **report, struct toon_error *error);

/* As toon-decode --prompt, which needs "schema". */
char *toon_reply_prompt(size_t *result_length, const struct toon_option *options,
                        struct toon_error *error);

#ifdef __cplusplus
}
#endif

#endif
