/* A word stands between BEGIN_WORD and END_WORD. Punctuation has them on a side where it meets a
 * space. One space between the two marks is not written. */
#include "tokens/claude/claude.h"

enum { DOTTED_I = 0x0130, CAPITAL_SHARP_S = 0x1E9E, SHORTEST_ALL_CAPS = 4, MOST_MARKS_A_CODE = 3 };

struct run {
    const uint32_t *start, *end;
    enum run_kind kind;
    bool left_border, right_border; /* it would be marked on that side, at a space */
};

struct marker {
    const struct claude_vocabulary *vocabulary;
    const uint32_t *first, *end;
    uint16_t *start, *at;
    bool starts_text;
};

ALWAYS_INLINE struct character_facts facts_at(const struct marker *marker, const uint32_t *code)
{
    return facts_of(marker->vocabulary, *code);
}

ALWAYS_INLINE struct run run_at(const struct marker *marker, const uint32_t *start)
{
    const struct character_facts first = facts_at(marker, start);
    struct run run = { start, start + 1,
                       .kind = first.traits & TRAIT_COMBINING ? RUN_STRAY : first.run };
    unsigned differing = 0;
    struct character_facts last = first;
    for (; run.end < marker->end; run.end++) {
        const struct character_facts next = facts_at(marker, run.end);
        if (run.kind == RUN_STRAY
                ? !(next.traits & TRAIT_COMBINING)
                : next.run != run.kind && !(next.traits & TRAIT_SELECTOR && run.kind >= RUN_SIGNS))
            break;
        differing |= (next.traits ^ first.traits) & (TRAIT_FRACTION | TRAIT_SELECTOR);
        last = next;
    }
    /* Numerals are marked only if they are all of a kind. */
    const bool mixed = run.kind == RUN_NUMERALS && differing;
    run.left_border = first.traits & TRAIT_BORDER && !mixed;
    run.right_border = last.traits & (mixed ? TRAIT_SELECTOR : TRAIT_BORDER);
    return run;
}

ALWAYS_INLINE void put_mark(struct marker *marker, unsigned mark)
{
    *marker->at++ = priced(mark, 1);
}

ALWAYS_INLINE void put_code(struct marker *marker, uint32_t code)
{
    *marker->at++ = facts_of(marker->vocabulary, code).priced;
}

/* `case_mark` may be 0. */
ALWAYS_INLINE void begin_word(struct marker *marker, unsigned case_mark)
{
    const uint16_t space = facts_of(marker->vocabulary, ' ').priced;
    const ptrdiff_t written = marker->at - marker->start;
    if (written > 0 && marker->at[-1] == space &&
        (written == 1 ? !marker->starts_text : marker->at[-2] == priced(END_WORD, 1)))
        marker->at--;
    if (case_mark)
        put_mark(marker, case_mark);
    put_mark(marker, BEGIN_WORD);
}

/* SHIFT, ALL_CAPS, or 0 for a word that is written as it is. */
ALWAYS_INLINE unsigned case_mark_of(const struct marker *marker, struct run word)
{
    const unsigned head = facts_at(marker, word.start).traits;
    if (!(head & TRAIT_UPPER) && (head & TRAIT_NO_CAPS))
        return 0;
    unsigned rest = 0;
    bool dotted = false;
    for (const uint32_t *code = word.start; code < word.end; code++) {
        if (*code == CAPITAL_SHARP_S || (*code == DOTTED_I && code == word.start))
            return 0;
        dotted |= *code == DOTTED_I;
        rest |= code > word.start && *code != DOTTED_I ? facts_at(marker, code).traits : 0U;
    }
    if (!dotted && marker->vocabulary->marks_all_caps &&
        word.end - word.start >= SHORTEST_ALL_CAPS &&
        ((head | rest) & (TRAIT_UPPER | TRAIT_NO_CAPS)) == TRAIT_UPPER)
        return ALL_CAPS;
    return head & TRAIT_UPPER && !(rest & TRAIT_UPPER) && (dotted || !(head & TRAIT_NO_CAPS))
               ? SHIFT
               : 0;
}

ALWAYS_INLINE bool is_apostrophe(struct run run)
{
    return run.end - run.start == 1 && *run.start == '\'';
}

static bool is_contraction(struct run word)
{
    const uint32_t first = word.start[0];
    if (word.end - word.start == 1)
        return first == 's' || first == 't' || first == 'd' || first == 'm';
    return word.end - word.start == 2 &&
           (word.start[1] == 'e' ? first == 'r' || first == 'v'
                                 : first == 'l' && word.start[1] == 'l');
}

/* The apostrophe of a contraction begins its word, and so do stray marks. */
ALWAYS_INLINE void put_word(struct marker *marker, struct run word, const struct run before[2])
{
    const bool fused = before[0].kind == RUN_STRAY;
    const unsigned case_mark = fused ? 0 : case_mark_of(marker, word);
    if (!fused && !(is_apostrophe(before[0]) && is_contraction(word) && !before[1].right_border))
        begin_word(marker, case_mark);
    for (const uint32_t *code = word.start; code < word.end; code++) {
        const bool lowered =
            case_mark && *code != DOTTED_I && facts_at(marker, code).traits & TRAIT_UPPER;
        put_code(marker, lowered ? claude_lower(*code) : *code);
    }
    put_mark(marker, END_WORD);
}

/* The start of a message is like a space. */
ALWAYS_INLINE void put_other(struct marker *marker, struct run run)
{
    const bool before_word = run.end < marker->end && facts_at(marker, run.end).run == RUN_WORD;
    const bool opens_quote = is_apostrophe(run) && before_word;
    const bool at_start = run.start == marker->first && marker->starts_text;
    const bool after_space = run.start > marker->first && run.start[-1] == ' ';
    if (at_start && opens_quote)
        put_code(marker, ' ');
    else if (run.kind == RUN_STRAY || (at_start && *run.start != ' ') ||
             (after_space && run.left_border && !opens_quote))
        begin_word(marker, 0);
    for (const uint32_t *code = run.start; code < run.end; code++)
        put_code(marker, *code);
    const bool one_space = run.end < marker->end && run.end[0] == ' ' &&
                           (run.end + 1 == marker->end || run.end[1] != ' ');
    if (run.kind == RUN_STRAY ? !before_word : run.right_border && one_space)
        put_mark(marker, END_WORD);
}

bool claude_mark(const struct claude_vocabulary *vocabulary, const uint32_t *codes, unsigned ends,
                 struct scratch *scratch, size_t *count)
{
    const size_t room = (*count + 1) * (1 + MOST_MARKS_A_CODE);
    uint16_t *const symbols =
        room <= scratch->symbol_capacity
            ? scratch->symbols
            : array_grow(scratch->symbols, &scratch->symbol_capacity, room, sizeof *symbols);
    if (!symbols)
        return false;
    scratch->symbols = symbols;
    struct marker marker = {
        vocabulary, codes, codes + *count, symbols, symbols, ends & STARTS_TEXT
    };
    struct run before[2] = { { codes, codes, .kind = RUN_SPACE },
                             { codes, codes, .kind = RUN_SPACE } };
    if (*count == 0 && marker.starts_text)
        put_mark(&marker, BEGIN_WORD);
    while (before[0].end < marker.end) {
        const struct run run = run_at(&marker, before[0].end);
        if (run.kind == RUN_WORD)
            put_word(&marker, run, before);
        else
            put_other(&marker, run);
        before[1] = before[0];
        before[0] = run;
    }
    *count = (size_t)(marker.at - symbols);
    return true;
}
