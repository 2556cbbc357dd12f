/* toon-decode's options for a model's reply. */
#ifndef CLI_REPLIES_H
#define CLI_REPLIES_H

#include "api/replies.h"
#include "cli/filter.h"

struct reply_job {
    struct reply_settings settings;
    bool facts;
    const char *report; /* a path, or NULL */
};

/* The schema lasts as long as the tree. Exits if the file does not hold one. */
const struct schema *load_schema(struct tree *tree, const char *path);

enum exit_status print_prompt(const struct reply_job *job, const char *output_path);

/* As run_filter. It writes the report too, however the reading ends. */
enum exit_status run_reply_filter(const char *input_path, const char *output_path,
                                  const struct reply_job *job);

#endif
