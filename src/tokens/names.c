/* Which tokenizer a name, or a model's name, means. */
#include <stdlib.h>

#include "base/span.h"
#include "tokens/tables.h"

static const char *const names[] = { "o200k_base", "cl100k_base", "claude-3", "claude-4.7" };

/* claude-3-5-haiku-latest, claude-opus-4-7, claude-4.7; in claude-sonnet-4-20250514, a date. */
static bool find_claude(const char *name, enum toon_tokenizer *tokenizer)
{
    if (span_starts(span_of(name), "claude-mythos-preview")) {
        *tokenizer = TOON_CLAUDE_4_7;
        return true;
    }
    char *end;
    const long major = strtol(name + strcspn(name, "0123456789"), &end, 10);
    const size_t digits = byte_is_among(*end, ".-") ? strspn(end + 1, "0123456789") : 0;
    const long minor = digits == 1 || digits == 2 ? strtol(end + 1, NULL, 10) : 0;
    if (major < 3 || major > 5)
        return false;
    *tokenizer = major == 5 || (major == 4 && minor >= 7) ? TOON_CLAUDE_4_7 : TOON_CLAUDE_3;
    return true;
}

static bool find_openai(const char *name, enum toon_tokenizer *tokenizer)
{
    static const struct {
        const char *family;
        enum toon_tokenizer tokenizer;
    } models[] = {
        { "o200k_harmony", TOON_O200K_BASE },
        { "gpt-5", TOON_O200K_BASE },
        { "gpt-4.5", TOON_O200K_BASE },
        { "gpt-4.1", TOON_O200K_BASE },
        { "gpt-4o", TOON_O200K_BASE },
        { "chatgpt-4o", TOON_O200K_BASE },
        { "gpt-oss", TOON_O200K_BASE },
        { "o1", TOON_O200K_BASE },
        { "o3", TOON_O200K_BASE },
        { "o4", TOON_O200K_BASE },
        { "gpt-4", TOON_CL100K_BASE },
        { "gpt-3.5", TOON_CL100K_BASE },
        { "gpt-35", TOON_CL100K_BASE },
        { "text-embedding-3", TOON_CL100K_BASE },
        { "text-embedding-ada-002", TOON_CL100K_BASE },
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        struct span rest = span_of(name);
        if (span_take(&rest, models[i].family) &&
            (rest.length == 0 || byte_is_among(rest.text[0], "-.:"))) {
            *tokenizer = models[i].tokenizer;
            return true;
        }
    }
    return false;
}

bool toon_tokenizer_find(const char *name, enum toon_tokenizer *tokenizer)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *tokenizer = (enum toon_tokenizer)i;
            return true;
        }
    }
    /* What follows the base model in ft:gpt-4o:company:suffix:id is the owner's to choose. */
    const char *const tuned = strstr(name, "ft:");
    if (tuned && (tuned == name || byte_is_among(tuned[-1], "/:")))
        return find_openai(tuned + strlen("ft:"), tokenizer);
    const char *const slash = strrchr(name, '/'), *const model = slash ? slash + 1 : name;
    const char *const claude = strstr(name, "claude-"), *const colon = strchr(model, ':');
    /* An open model that learned from Claude, as in owner/qwen3-claude-4.5, keeps its tokenizer. */
    if (claude)
        return !(slash && claude > model && byte_is_among(claude[-1], "-_") &&
                 !span_starts(span_of(model), "databricks-")) &&
               find_claude(claude, tokenizer);
    return find_openai(model, tokenizer) || (colon && find_openai(colon + 1, tokenizer));
}

const char *toon_tokenizer_name(enum toon_tokenizer tokenizer)
{
    return (size_t)tokenizer < COUNT_OF(names) && tokenizers[tokenizer].vocabulary
               ? names[tokenizer]
               : NULL;
}
