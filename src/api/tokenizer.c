#include "api/tokenizer.h"

#include <string.h>

#include "base/error.h"

enum toon_tokenizer option_tokenizer(const char *source, const char *name, struct toon_error *error)
{
    enum toon_tokenizer tokenizer = TOON_O200K_BASE;
    if (!toon_tokenizer_find(name, &tokenizer))
        error_set(error, TOON_EOPTION,
                  strstr(name, "claude") ? "%s needs Claude's version, as in claude-3 (for 3 to "
                                           "4.6) or claude-4.7 (for 4.7 and 5), not '%s'"
                                         : "%s takes o200k_base or cl100k_base, claude-3 or "
                                           "claude-4.7, or a model's name, not '%s'",
                  source, name);
    return tokenizer;
}
