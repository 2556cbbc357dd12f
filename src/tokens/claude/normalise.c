#include <utf8proc.h>

#include "tokens/claude/claude.h"

enum { NIKHAHIT = 0x0E4D, SARA_AA = 0x0E32, SARA_AM = 0x0E33, MOST_DECOMPOSED = 4 };

static bool reserve(struct scratch *scratch, size_t count)
{
    if (count <= scratch->code_capacity)
        return true;
    uint32_t *const codes =
        array_grow(scratch->codes, &scratch->code_capacity, count, sizeof *codes);
    scratch->codes = codes ? codes : scratch->codes;
    return codes;
}

static uint8_t combining_class(uint32_t code)
{
    return (uint8_t)utf8proc_get_property((int32_t)code)->combining_class;
}

/* Marks are sorted in groups no longer than Unicode's stream-safe text has, to keep time linear. */
static size_t compose(uint32_t *codes, size_t count)
{
    enum { MOST_MARKS = 30 };
    for (size_t i = 1; i < count; i++) {
        const uint32_t mark = codes[i];
        const uint8_t class = combining_class(mark);
        size_t at = i;
        for (; class > 0 && at > 0 && i - at < MOST_MARKS && combining_class(codes[at - 1]) > class;
             at--)
            codes[at] = codes[at - 1];
        codes[at] = mark;
    }
    return (size_t)utf8proc_normalize_utf32((int32_t *)codes, (utf8proc_ssize_t)count,
                                            UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

static size_t fold(uint32_t *codes, size_t count, bool folds_quotes)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t code = claude_fold(codes[i], folds_quotes);
        if (code == SARA_AA && kept > 0 && codes[kept - 1] == NIKHAHIT)
            codes[kept - 1] = SARA_AM;
        else if (code != REMOVED)
            codes[kept++] = code;
    }
    return kept;
}

/* Only a character that is not normal, and the one before it, go through Unicode's tables. */
bool claude_normalise(const struct claude_vocabulary *vocabulary, struct span text,
                      struct scratch *scratch, size_t *count)
{
    if (!reserve(scratch, text.length + SPARE_CODES))
        return false;
    size_t length = 0, unsettled = SIZE_MAX;
    bool changed = false;
    for (const char *at = text.text; at < span_end(text);) {
        const uint32_t code = take_code(&at);
        if (LIKELY(facts_of(vocabulary, code).traits & TRAIT_NORMAL)) {
            if (UNLIKELY(unsettled != SIZE_MAX))
                length = unsettled + compose(scratch->codes + unsettled, length - unsettled);
            unsettled = SIZE_MAX;
            scratch->codes[length++] = code;
            continue;
        }
        if (!reserve(scratch, length + (size_t)(span_end(text) - at) + (size_t)2 * MOST_DECOMPOSED +
                                  SPARE_CODES))
            return false;
        const bool with_base = unsettled == SIZE_MAX && length > 0;
        length -= with_base;
        unsettled = unsettled == SIZE_MAX ? length : unsettled;
        const uint32_t parts[] = { scratch->codes[with_base ? length : 0], code };
        for (size_t i = !with_base; i < COUNT_OF(parts); i++)
            length += (size_t)utf8proc_decompose_char((int32_t)parts[i],
                                                      (int32_t *)scratch->codes + length,
                                                      MOST_DECOMPOSED, UTF8PROC_DECOMPOSE, NULL);
        changed = true;
    }
    if (unsettled != SIZE_MAX)
        length = unsettled + compose(scratch->codes + unsettled, length - unsettled);
    *count = changed ? fold(scratch->codes, length, vocabulary->folds_quotes) : length;
    return true;
}
