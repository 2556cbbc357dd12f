#include "api/tokenizer.h"

#include "tokens/choice.h"

const char *option_tokenizer(const char *source, const char *name, struct toon_error *error)
{
    struct tokenizer_choice choice;
    const char *const own = tokenizer_choose(source, name, &choice, error) && !choice.path[0]
                                ? toon_tokenizer_name(choice.built_in)
                                : NULL;
    return own ? own : name;
}

static void set_checked(const struct option_use *use)
{
    *(const char **)use->target = option_tokenizer("--tokenizer", use->option.value, use->error);
}

#define TOKENIZER                                                                                  \
    "tokenizer", 't', "T",                                                                         \
        "o200k_base (default), cl100k_base, claude-3, claude-4.7,\na model, or a tokenizer.json"

const struct option_row tokenizer_options[] = { { TOKENIZER, .set = option_set_text }, { 0 } };
const struct option_row checked_tokenizer_options[] = { { TOKENIZER, .set = set_checked }, { 0 } };
