#include "facts/words.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/buffer.h"
#include "base/literal.h"
#include "base/utf8.h"

enum role { ROLE_SEPARATOR, ROLE_LETTER, ROLE_WORD };

/* Thai, Lao, Myanmar, Khmer, kana and Han. */
static bool is_written_without_spaces(uint32_t code)
{
    static const uint32_t ranges[][2] = { { 0x0E00, 0x0EFF },
                                          { 0x1000, 0x109F },
                                          { 0x1780, 0x17FF },
                                          { 0x3040, 0x9FFF },
                                          { 0x20000, 0x3FFFF } };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

static struct folding fold(uint32_t character)
{
    struct folding folding = { character, ROLE_SEPARATOR, 0, { character } };
    const utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
    const bool variation_selector = character >= 0xFE00 && character <= 0xFE0F;
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO || variation_selector)
        return folding;
    utf8proc_int32_t folded[COUNT_OF(folding.folded)];
    int boundary = 0;
    const utf8proc_ssize_t count = utf8proc_decompose_char(
        (utf8proc_int32_t)character, folded, COUNT_OF(folded),
        UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &boundary);
    folding.count = 1;
    if (count > 0 && (size_t)count <= COUNT_OF(folded)) {
        folding.count = (uint8_t)count;
        memcpy(folding.folded, folded, (size_t)count * sizeof *folded);
    }
    folding.role = is_written_without_spaces(folding.folded[0]) ? ROLE_WORD : ROLE_LETTER;
    return folding;
}

/* Words are compared by these 64 bits alone. */
ALWAYS_INLINE uint64_t extend(uint64_t hash, uint32_t code)
{
    return ((hash << 23 | hash >> 41) ^ code) * UINT64_C(0x9E3779B97F4A7C15);
}

/* Finds what the character beyond ASCII at text[*at] adds, and moves past it. */
ALWAYS_INLINE const struct folding *next_folding(struct words *words, const char *text,
                                                 size_t length, size_t *at)
{
    const uint8_t first = (uint8_t)text[*at];
    uint32_t character;
    if (first >= 0xC2 && first < 0xE0 && *at + 1 < length && utf8_is_continuation(text[*at + 1])) {
        character = (first & 0x1FU) << 6 | ((uint8_t)text[*at + 1] & 0x3FU);
        *at += 2;
    } else {
        uint32_t decoded = 0;
        const size_t size = utf8_decode(text + *at, length - *at, &decoded);
        character = size ? decoded : ' ';
        *at += size ? size : 1;
    }
    struct folding *const folding = words->foldings + character % COUNT_OF(words->foldings);
    if (UNLIKELY(folding->character != character))
        *folding = fold(character);
    return folding;
}

bool words_add(struct words *words, const char *text, size_t length)
{
    uint64_t *const hashes =
        array_grow(words->hashes, &words->capacity, words->count + length + 1, sizeof *hashes);
    if (!hashes)
        return false;
    for (uint8_t byte = 0; !words->hashes && byte < 0x80; byte++)
        if (is_letter((char)byte) || is_digit((char)byte))
            words->ascii[byte] = byte | ('a' ^ 'A');
    words->hashes = hashes;
    /* Where a word ends cannot be predicted, so the open word is always written, and counted
     * without a branch. */
    size_t count = words->count;
    uint64_t open = 0;
    for (size_t at = 0; at < length;) {
        hashes[count] = open;
        if (LIKELY((uint8_t)text[at] < 0x80)) {
            const uint8_t lower = words->ascii[(uint8_t)text[at++]];
            count += (lower == 0) & (open != 0);
            open = extend(open, lower) & -(uint64_t)(lower != 0);
            continue;
        }
        const struct folding *const folding = next_folding(words, text, length, &at);
        if (folding->role != ROLE_LETTER) {
            count += open != 0;
            open = 0;
        }
        for (size_t i = 0; i < folding->count; i++)
            open = extend(open, folding->folded[i]);
        if (folding->role == ROLE_WORD) {
            hashes[count++] = open;
            open = 0;
        }
    }
    hashes[count] = open;
    words->count = count + (open != 0);
    return true;
}

void words_free(struct words *words)
{
    free(words->hashes);
}
