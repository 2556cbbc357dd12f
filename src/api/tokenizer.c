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
