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
    struct folding folding = { character, ROLE_SEPARATOR, 1, { character } };
    const utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
    const bool variation_selector = character >= 0xFE00 && character <= 0xFE0F;
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO || variation_selector)
        return folding;
    utf8proc_int32_t folded[COUNT_OF(folding.folded)];
    int boundary = 0;
    const utf8proc_ssize_t count = utf8proc_decompose_char(
        (utf8proc_int32_t)character, folded, COUNT_OF(folded),
        UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &boundary);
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

/* Adds the character at `text` to the open word `hash`. Returns its size. */
static size_t add_character(struct words *words, const char *text, size_t length, uint64_t *hash)
{
    uint32_t character = 0;
    const size_t size = utf8_decode(text, length, &character);
    if (size == 0)
        character = ' ';
    struct folding *const folding = words->foldings + character % COUNT_OF(words->foldings);
    if (folding->character != character)
        *folding = fold(character);
    if (folding->role != ROLE_LETTER && *hash) {
        words->hashes[words->count++] = *hash;
        *hash = 0;
    }
    for (size_t i = 0; folding->role != ROLE_SEPARATOR && i < folding->count; i++)
        *hash = extend(*hash, folding->folded[i]);
    if (folding->role == ROLE_WORD) {
        words->hashes[words->count++] = *hash;
        *hash = 0;
    }
    return size ? size : 1;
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
    uint64_t hash = 0;
    for (size_t i = 0; i < length;) {
        /* Where a word ends cannot be predicted, so this loop does not branch on it. */
        size_t count = words->count;
        uint64_t open = hash;
        for (; i < length && (uint8_t)text[i] < 0x80; i++) {
            const uint8_t lower = words->ascii[(uint8_t)text[i]];
            hashes[count] = open;
            count += (lower == 0) & (open != 0);
            open = extend(open, lower) & -(uint64_t)(lower != 0);
        }
        words->count = count;
        hash = open;
        if (i < length)
            i += add_character(words, text + i, length - i, &hash);
    }
    if (hash)
        hashes[words->count++] = hash;
    return true;
}

void words_free(struct words *words)
{
    free(words->hashes);
}
