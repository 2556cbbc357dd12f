#include "cli/tokenizer.h"

#include "cli/command.h"

enum toon_tokenizer option_tokenizer(void)
{
    enum toon_tokenizer tokenizer;
    if (!toon_tokenizer_find(optarg, &tokenizer))
        usage_error("--tokenizer takes o200k_base or cl100k_base, not '%s'", optarg);
    return tokenizer;
}
