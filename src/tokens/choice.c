#include "tokens/choice.h"

#include <unistd.h>

#include "base/error.h"
#include "base/span.h"
#include "tokens/huggingface/locate.h"

static bool can_only_be_path(struct span name)
{
    return span_ends(name, ".json") || span_ends(name, "/") || span_starts(name, "/") ||
           span_starts(name, "./") || span_starts(name, "../");
}

static bool refuse(const char *source, struct span name, struct toon_error *error)
{
    if (span_count(name, '/') == 1)
        return error_set(error, TOON_EOPTION,
                         "%s names '%.*s', which is no known model, no file, and has no "
                         "tokenizer.json in the Hugging Face cache",
                         source, SPAN_QUOTED(name));
    return error_set(error, TOON_EOPTION,
                     strstr(name.text, "claude")
                         ? "%s needs Claude's version, as in claude-3 (for 3 to 4.6) or claude-4.7 "
                           "(for 4.7 and 5), not '%.*s'"
                         : "%s takes o200k_base or cl100k_base, claude-3 or claude-4.7, a model's "
                           "name or a tokenizer.json, not '%.*s'",
                     source, SPAN_QUOTED(name));
}

/* A file that happens to be called gpt-4o does not hide that model. A model's folder does hide a
 * name that only resembles a known one. */
bool tokenizer_choose(const char *source, const char *name, struct tokenizer_choice *choice,
                      struct toon_error *error)
{
    choice->built_in = TOON_O200K_BASE;
    choice->path[0] = '\0';
    if (!name)
        return true;
    const bool is_path = can_only_be_path(span_of(name));
    const bool known = !is_path && toon_tokenizer_find(name, &choice->built_in);
    if (known && !strchr(name, '/'))
        return true;
    if (locate_in_folder(name, choice->path) || (!is_path && locate_in_hub(name, choice->path)))
        return true;
    choice->path[0] = '\0';
    if (known)
        return true;
    if ((!is_path && access(name, F_OK) != 0) || strlen(name) >= PATH_MAX)
        return refuse(source, span_of(name), error);
    memcpy(choice->path, name, strlen(name) + 1);
    return true;
}
