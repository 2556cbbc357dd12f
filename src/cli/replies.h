/* toon-decode's options for a model's reply. */
#ifndef CLI_REPLIES_H
#define CLI_REPLIES_H

#include "cli/filter.h"
#include "reply/reply.h"

struct reply_settings {
    struct reply_options options;
    bool mend, facts;
    const char *required; /* field names between commas, or NULL */
    const char *report;   /* a path, or NULL */
};

/* The schema lasts as long as the tree. Exits if the file does not hold one. */
const struct schema *load_schema(struct tree *tree, const char *path);

enum exit_status print_prompt(const struct reply_settings *settings, const char *output_path);

/* As run_filter. It writes the report too, however the reading ends. */
enum exit_status run_reply_filter(const char *input_path, const char *output_path,
                                  const struct reply_settings *settings);

#endif
