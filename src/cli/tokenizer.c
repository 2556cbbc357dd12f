#include "cli/tokenizer.h"

#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/report.h"

enum toon_tokenizer choose_tokenizer(const char *name)
{
    const char *const source = name ? "--tokenizer" : "TOON_TOKENIZER";
    const char *const setting = getenv("TOON_TOKENIZER");
    enum toon_tokenizer tokenizer = TOON_O200K_BASE;
    name = name ? name : setting && *setting ? setting : "o200k_base";
    if (!toon_tokenizer_find(name, &tokenizer))
        usage_error(strstr(name, "claude") ? "%s needs Claude's version, as in claude-3 (for 3 to "
                                             "4.6) or claude-4.7 (for 4.7 and 5), not '%s'"
                                           : "%s takes o200k_base or cl100k_base, claude-3 or "
                                             "claude-4.7, or a model's name, not '%s'",
                    source, name);
    struct toon_error error;
    if (!toon_tokenizer_name(tokenizer) && !toon_counter_new(tokenizer, &error))
        exit((int)report(NULL, &error));
    return tokenizer;
}
