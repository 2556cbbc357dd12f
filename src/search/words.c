#include "search/words.h"

#include <utf8proc.h>

#include "base/hash.h"
#include "base/utf8.h"

enum role { ROLE_SEPARATOR, ROLE_LETTER, ROLE_WORD };

/* Thai, Lao, Myanmar, Khmer, kana and Han; and Hangul, whose words take endings. */
static bool is_written_without_spaces(uint32_t code)
{
    static const uint32_t ranges[][2] = { { 0x0E00, 0x0EFF }, { 0x1000, 0x109F },
                                          { 0x1780, 0x17FF }, { 0x3040, 0x9FFF },
                                          { 0xAC00, 0xD7A3 }, { 0x20000, 0x3FFFF } };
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
    while (folding.count > 0 && folding.folded[folding.count - 1] - 0x300 < 0x70) /* accents */
        folding.count--;
    folding.role =
        is_written_without_spaces(folding.folded[0]) || is_written_without_spaces(character)
            ? ROLE_WORD
            : ROLE_LETTER;
    return folding;
}

/* Words are compared by these 64 bits alone. */
ALWAYS_INLINE uint64_t extend(uint64_t hash, uint32_t code)
{
    return ((hash << 23 | hash >> 41) ^ code) * HASH_GOLDEN_RATIO;
}

/* Finds what the character beyond ASCII at text[*at] adds, and moves past it. */
ALWAYS_INLINE const struct folding *next_folding(struct word_reader *words, const char *text,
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

ALWAYS_INLINE void add_code(struct text_word *word, uint32_t code)
{
    word->hash = extend(word->hash, code);
    if (word->length < LONGEST_WORD)
        word->length += utf8_encode(code, word->text + word->length);
}

/* The word that is open, and the name that it is a part of. */
struct open_words {
    struct text_word part, whole;
    uint64_t last_character; /* its hash, if it was the last thing read */
};

ALWAYS_INLINE void give(const struct word_reader *reader, struct text_word *word)
{
    reader->take(reader->context, word);
    word->hash = word->length = 0;
}

static void end_part(const struct word_reader *reader, struct open_words *open)
{
    for (size_t i = 0; i < open->part.length;) {
        uint32_t code = 0;
        i += utf8_decode(open->part.text + i, open->part.length - i, &code);
        add_code(&open->whole, code);
    }
    give(reader, &open->part);
}

ALWAYS_INLINE void end_word(const struct word_reader *reader, struct open_words *open)
{
    if (UNLIKELY(open->whole.length > 0)) {
        end_part(reader, open);
        give(reader, &open->whole);
    } else if (open->part.length > 0) {
        give(reader, &open->part);
    }
}

static void give_character(const struct word_reader *reader, struct open_words *open,
                           const struct folding *folding)
{
    struct text_word word = { .kind = WORD_CHARACTER, .character = folding->folded[0] };
    for (size_t i = 0; i < folding->count; i++)
        word.hash = extend(word.hash, folding->folded[i]);
    const uint64_t earlier = open->last_character;
    open->last_character = word.hash;
    reader->take(reader->context, &word);
    word.kind = WORD_PAIR;
    word.hash = extend(earlier, 0) + word.hash;
    if (earlier)
        reader->take(reader->context, &word);
}

/* At the U of getUser, and the S of HTTPServer; not at the s of IDs. */
static bool starts_part(struct span text, size_t at)
{
    const char before = text.text[at - 1];
    return is_small_letter(before) || is_digit(before) ||
           (at + 2 < text.length && is_small_letter(text.text[at + 1]) &&
            is_small_letter(text.text[at + 2]));
}

/* At the first dot of a version, whose first number ends the open word. Returns where it ends. */
static size_t read_version(const struct word_reader *reader, struct open_words *open,
                           struct span text, size_t dot)
{
    size_t at = dot;
    while (at > 0 && dot - at < open->part.length && is_digit(text.text[at - 1]))
        at--;
    if (open->whole.length == 0 && open->part.length == dot - at + (open->part.text[0] == 'v'))
        open->part.hash = open->part.length = 0;
    end_word(reader, open);
    struct text_word version = { .kind = WORD_VERSION_START };
    for (; at < text.length; at++) {
        if (text.text[at] == '.' && at + 1 < text.length && is_digit(text.text[at + 1])) {
            reader->take(reader->context, &version);
        } else if (!is_digit(text.text[at])) {
            break;
        }
        add_code(&version, (uint8_t)text.text[at]);
    }
    version.kind = WORD_PLAIN;
    give(reader, &version);
    return at;
}

/* Ends the open word at an ASCII byte that is no letter or digit. Returns where to go on. */
ALWAYS_INLINE size_t read_separator(const struct word_reader *reader, struct open_words *open,
                                    struct span text, size_t at)
{
    const char byte = text.text[at];
    if (UNLIKELY(byte != ' ') && open->part.length > 0) {
        const char next = (char)(at + 1 < text.length ? text.text[at + 1] : ' ');
        if (byte == '.' && is_digit(next) && is_digit(text.text[at - 1]))
            return read_version(reader, open, text, at);
        const bool one_letter = open->part.length == 1 && is_letter(text.text[at - 1]);
        if (one_letter && ((byte == '+' && next == '+') || (byte == '#' && !is_letter(next)))) {
            add_code(&open->part, (uint8_t)byte);
            if (byte == '+')
                add_code(&open->part, (uint8_t)text.text[++at]);
            end_word(reader, open);
        }
    }
    end_word(reader, open);
    return at + 1;
}

void words_read(struct word_reader *reader, struct span text)
{
    struct open_words open = { .whole.kind = WORD_COMPOUND };
    for (size_t at = 0; at < text.length;) {
        const char byte = text.text[at];
        if (LIKELY((uint8_t)byte < 0x80)) {
            if (UNLIKELY(is_capital(byte)) && open.part.length > 0 && starts_part(text, at))
                end_part(reader, &open);
            if (is_alphanumeric(byte))
                add_code(&open.part, (uint8_t)text.text[at++] | ('a' ^ 'A'));
            else
                at = read_separator(reader, &open, text, at);
            open.last_character = 0;
            continue;
        }
        const struct folding *const folding = next_folding(reader, text.text, text.length, &at);
        if (folding->role != ROLE_LETTER)
            end_word(reader, &open);
        for (size_t i = 0; folding->role == ROLE_LETTER && i < folding->count; i++)
            add_code(&open.part, folding->folded[i]);
        if (folding->role == ROLE_WORD)
            give_character(reader, &open, folding);
        else
            open.last_character = 0;
    }
    end_word(reader, &open);
}
