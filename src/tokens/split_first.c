/* A piece is the first of these that fits:
 *   a word, with the one blank or symbol before it
 *   up to three digits
 *   symbols, with a space before them and the line breaks after them
 *   white space up to its last line break
 *   blanks, but for the last if something follows
 * cl100k_base takes a contraction as a piece. o200k_base leaves it on its word, starts a new word
 * at a capital, counts marks as part of a word, and takes slashes among those line breaks.
 * Qwen is cl100k_base with one digit a piece. Mistral is so to o200k_base, and has no contractions.
 */
#include "tokens/split.h"

#include "tokens/character.h"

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

static const char *skip_tail(const char *at, const char *end, bool slashes)
{
    while (at < end && (*at == '\n' || *at == '\r' || (slashes && *at == '/')))
        at++;
    return at;
}

static const char *skip_white_space(const char *start, const char *end)
{
    const char *at = start, *last = start, *after_newline = NULL;
    for (struct character c; (c = character_at(at, end)).class & CLASS_WHITE;) {
        last = at;
        at = c.next;
        if (c.class & CLASS_NEWLINE)
            after_newline = at;
    }
    if (after_newline)
        return after_newline;
    return at == end || last == start ? at : last;
}

ALWAYS_INLINE const char *skip_piece(enum split_rules rules, const char *at, const char *end)
{
    const bool cased = rules_heed_case(rules);
    if (!cased && skip_contraction(at, end) != at)
        return skip_contraction(at, end);

    const uint8_t in_word = cased ? CLASS_WORD : CLASS_LETTER;
    const struct character first = character_at(at, end);
    if (first.class & CLASS_NUMBER)
        return rules_group_digits(rules) ? skip_digits(at, end) : first.next;
    if (first.class & CLASS_NEWLINE)
        return skip_white_space(at, end);

    const char *const body = first.class & in_word ? at : first.next;
    const uint8_t class = character_at(body, end).class;
    if (class & in_word) {
        const char *const after =
            cased ? skip_cased_word(body, end) : skip_class(body, end, CLASS_LETTER);
        return rules == RULES_O200K ? skip_contraction(after, end) : after;
    }
    if ((first.class & CLASS_SYMBOL) || (*at == ' ' && (class & CLASS_SYMBOL)))
        return skip_tail(skip_class(body, end, CLASS_SYMBOL), end, cased);
    return skip_white_space(at, end);
}

/* DeepSeek first sets apart digits, and then runs of kana and common ideographs. The rules for
 * words see the end of such a stretch as the end of the text. */
struct stretch {
    const char *end;
    bool ideographic;
};

ALWAYS_INLINE bool is_ideographic(const char *at)
{
    const uint32_t code = take_code(&at);
    return (code >= 0x4E00 && code <= 0x9FA5) || (code >= 0x3040 && code <= 0x30FF);
}

ALWAYS_INLINE struct character character_in(struct stretch stretch, const char *at)
{
    const struct character c = character_at(at, stretch.end);
    return c.class == 0 || c.class & CLASS_NUMBER || is_ideographic(at) != stretch.ideographic
               ? (struct character){ 0, at }
               : c;
}

ALWAYS_INLINE const char *skip_class_in(struct stretch stretch, const char *at, uint8_t class)
{
    for (struct character c; (c = character_in(stretch, at)).class & class;)
        at = c.next;
    return at;
}

static const char *skip_ascii_letters(const char *at, const char *end)
{
    while (at < end && (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z')
        at++;
    return at;
}

/* Punctuation joins a word only if both are ASCII. A run of characters that no rule takes, such as
 * controls, is a piece too. */
static const char *skip_deepseek_piece(const char *at, const char *end)
{
    const struct character first = character_at(at, end);
    if (first.class & CLASS_NUMBER)
        return skip_digits(at, end);
    const struct stretch stretch = { end, is_ideographic(at) };
    const uint8_t second = character_in(stretch, first.next).class;
    if (first.class & CLASS_WORD ||
        (second & CLASS_WORD && !(first.class & (CLASS_NEWLINE | CLASS_PUNCTUATION))))
        return skip_class_in(stretch, first.next, CLASS_WORD);
    if (first.class & CLASS_PUNCTUATION && first.next == at + 1 &&
        skip_ascii_letters(first.next, end) > first.next)
        return skip_ascii_letters(first.next, end);
    if (first.class & CLASS_PUNCTUATION || (*at == ' ' && second & CLASS_PUNCTUATION)) {
        at = skip_class_in(stretch, first.next, CLASS_PUNCTUATION);
        return stretch.ideographic ? at : skip_tail(at, end, false);
    }
    if (first.class & CLASS_WHITE) {
        const char *const after = skip_class(at, end, CLASS_WHITE);
        return skip_white_space(at, character_in(stretch, after).class ? end : after);
    }
    at = first.next;
    for (struct character c; (c = character_in(stretch, at)).class == CLASS_SYMBOL &&
                             !(character_in(stretch, c.next).class & CLASS_WORD);)
        at = c.next;
    return at;
}

size_t split_first(enum split_rules rules, const char *text, size_t length)
{
    const char *const end = text + length;
    return (size_t)((rules == RULES_DEEPSEEK ? skip_deepseek_piece(text, end)
                                             : skip_piece(rules, text, end)) -
                    text);
}

bool split_can_cut(const struct tokenizer *tokenizer, const char *before, const char *at)
{
    enum { IDEOGRAPHIC_COMMA = 0x3001, IDEOGRAPHIC_STOP = 0x3002, FULLWIDTH_COMMA = 0xFF0C };
    (void)tokenizer;
    const uint32_t left = take_code(&before), right = take_code(&at);
    return class_of(left) & (CLASS_LETTER | CLASS_NUMBER) &&
           composition_of(left) == COMPOSITION_STABLE &&
           (right < 0x80 ? right != '\'' && !(class_of(right) & (CLASS_LETTER | CLASS_NUMBER))
                         : right == IDEOGRAPHIC_COMMA || right == IDEOGRAPHIC_STOP ||
                               right == FULLWIDTH_COMMA);
}
