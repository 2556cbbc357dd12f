#include "cli/tokenizer.h"

#include <stdlib.h>

#include "cli/command.h"

struct toon_counter *choose_counter(const char **name)
{
    const char *const source = *name ? "--tokenizer" : "TOON_TOKENIZER";
    const char *const setting = getenv("TOON_TOKENIZER");
    struct toon_error error = { .status = TOON_OK };
    *name = option_tokenizer(source,
                             *name                 ? *name
                             : setting && *setting ? setting
                                                   : "o200k_base",
                             &error);
    exit_if_misused(&error);
    struct toon_counter *const counter = toon_counter_open(*name, &error);
    if (!counter)
        exit((int)report(NULL, &error));
    return counter;
}

const char *choose_tokenizer(const char *name)
{
    toon_counter_free(choose_counter(&name));
    return name;
}
