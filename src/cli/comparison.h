/* toon-count --compare. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include "cli/command.h"
#include "cli/price.h"
#include "toon_tokens.h"

struct comparison {
    const char *tokenizer;
    struct toon_counter *counter;
    struct price price;
    bool json;
    bool headed; /* each table follows its file's name */
};

enum exit_status compare_file(const struct comparison *comparison, const char *path);

#endif
