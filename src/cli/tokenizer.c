#include "cli/tokenizer.h"

#include <stdlib.h>

#include "api/tokenizer.h"
#include "cli/command.h"

enum toon_tokenizer choose_tokenizer(const char *name)
{
    const char *const source = name ? "--tokenizer" : "TOON_TOKENIZER";
    const char *const setting = getenv("TOON_TOKENIZER");
    struct toon_error error = { .status = TOON_OK };
    name = name ? name : setting && *setting ? setting : "o200k_base";
    const enum toon_tokenizer tokenizer = option_tokenizer(source, name, &error);
    exit_if_misused(&error);
    if (!toon_tokenizer_name(tokenizer) && !toon_counter_new(tokenizer, &error))
        exit((int)report(NULL, &error));
    return tokenizer;
}
