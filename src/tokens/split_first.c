/* A piece is the first of these that fits:
 *   a word, with the one blank or symbol before it
 *   up to three digits
 *   symbols, with a space before them and the line breaks after them
 *   white space up to its last line break
 *   blanks, but for the last if something follows
 * cl100k_base takes a contraction as a piece. o200k_base leaves it on its word, starts a new word
 * at a capital, counts marks as part of a word, and takes slashes among those line breaks. */
#include "tokens/split.h"

#include "tokens/tables.h"

struct character {
    uint8_t class; /* 0 at the end of the text */
    const char *next;
};

ALWAYS_INLINE struct character character_at(const char *at, const char *end)
{
    if (at == end)
        return (struct character){ 0, at };
    if ((uint8_t)*at < 0x80)
        return (struct character){ toon__classes.pages[0][(uint8_t)*at], at + 1 };
    const uint32_t code = take_code(&at);
    const uint8_t page = toon__classes.page_of[code / CLASS_PAGE_SIZE];
    return (struct character){ toon__classes.pages[page][code % CLASS_PAGE_SIZE], at };
}

ALWAYS_INLINE const char *skip_class(const char *at, const char *end, uint8_t class)
{
    for (struct character c; (c = character_at(at, end)).class & class;)
        at = c.next;
    return at;
}

/* 's 't 'm 'd 're 've 'll in any case. Unicode folds the long s, U+017F, to s. */
static const char *skip_contraction(const char *at, const char *end)
{
    if (end - at < 2 || at[0] != '\'')
        return at;
    const int first = at[1] | 0x20;
    if (first == 's' || first == 't' || first == 'm' || first == 'd')
        return at + 2;
    if (end - at < 3)
        return at;
    const int second = at[2] | 0x20;
    const bool fits = ((first == 'r' || first == 'v') && second == 'e') ||
                      (first == 'l' && second == 'l') || memcmp(at + 1, "\xC5\xBF", 2) == 0;
    return fits ? at + 3 : at;
}

/* Capitals, then small letters. With no small letter, the word ends at the last character that
 * can stand for one, if it has any. */
static const char *skip_cased_word(const char *at, const char *end)
{
    const char *after_caseless = NULL;
    struct character c;
    while ((c = character_at(at, end)).class & CLASS_UPPER) {
        at = c.next;
        if (c.class & CLASS_LOWER)
            after_caseless = at;
    }
    if (c.class & CLASS_LOWER)
        return skip_class(c.next, end, CLASS_LOWER);
    return after_caseless ? after_caseless : at;
}

static const char *skip_digits(const char *at, const char *end)
{
    struct character c;
    for (int i = 0; i < 3 && (c = character_at(at, end)).class & CLASS_NUMBER; i++)
        at = c.next;
    return at;
}

static const char *skip_symbols(const char *at, const char *end, bool slashes)
{
    at = skip_class(at, end, CLASS_SYMBOL);
    while (at < end && (*at == '\n' || *at == '\r' || (slashes && *at == '/')))
        at++;
    return at;
}

static const char *skip_white_space(const char *start, const char *end)
{
    const char *at = start, *last = start, *after_newline = NULL;
    for (struct character c; (c = character_at(at, end)).class & (CLASS_BLANK | CLASS_NEWLINE);) {
        last = at;
        at = c.next;
        if (c.class & CLASS_NEWLINE)
            after_newline = at;
    }
    if (after_newline)
        return after_newline;
    return at == end || last == start ? at : last;
}

static const char *skip_piece(bool o200k, const char *at, const char *end)
{
    if (!o200k && skip_contraction(at, end) != at)
        return skip_contraction(at, end);

    const uint8_t in_word = o200k ? CLASS_UPPER | CLASS_LOWER : CLASS_LETTER;
    const struct character first = character_at(at, end);
    if (first.class & CLASS_NUMBER)
        return skip_digits(at, end);
    if (first.class & CLASS_NEWLINE)
        return skip_white_space(at, end);

    const char *const body = first.class & in_word ? at : first.next;
    const uint8_t class = character_at(body, end).class;
    if (class & in_word)
        return o200k ? skip_contraction(skip_cased_word(body, end), end)
                     : skip_class(body, end, CLASS_LETTER);
    if ((first.class & CLASS_SYMBOL) || (*at == ' ' && (class & CLASS_SYMBOL)))
        return skip_symbols(body, end, o200k);
    return skip_white_space(at, end);
}

size_t split_first(enum toon_tokenizer tokenizer, const char *text, size_t length)
{
    return (size_t)(skip_piece(tokenizer == TOON_O200K_BASE, text, text + length) - text);
}
