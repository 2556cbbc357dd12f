/* What Claude's rules make of each character, for generate/claude.c. Where no Unicode property
 * tells, the lists are what ctok measured. */
#ifndef TOKENS_GENERATE_CLAUDE_CHARACTERS_H
#define TOKENS_GENERATE_CLAUDE_CHARACTERS_H

#include <string.h>
#include <utf8proc.h>

#include "tokens/claude/vocabulary.h"

/* Each list is the first and last of each range. */
/* clang-format off */
static const uint16_t outside_words[] = {
    0x0300, 0x0344, 0x0346, 0x0362, 0x0483, 0x0489, 0x0591, 0x05AF, 0x0658, 0x0658, 0x06DF, 0x06E0,
    0x06EA, 0x06EC, 0x0740, 0x074A, 0x07EB, 0x07F3, 0x07FD, 0x07FD, 0x0818, 0x0819, 0x082D, 0x082D,
    0x0859, 0x085B, 0x0898, 0x089F, 0x08CA, 0x08D3, 0x08E0, 0x08E1, 0x08EA, 0x08EF, 0x093C, 0x093C,
    0x0951, 0x0954, 0x09BC, 0x09BC, 0x09FE, 0x09FE, 0x0A3C, 0x0A3C, 0x0ABC, 0x0ABC, 0x0AFD, 0x0AFF,
    0x0B3C, 0x0B3C, 0x0B55, 0x0B55, 0x0C3C, 0x0C3C, 0x0CBC, 0x0CBC, 0x0E47, 0x0E4C, 0x0E4E, 0x0E4E,
    0x0EC8, 0x0ECC, 0x0ECE, 0x0ECE, 0x0F18, 0x0F19, 0x0F35, 0x0F35, 0x0F37, 0x0F37, 0x0F39, 0x0F39,
    0x0F3E, 0x0F3F, 0x0F86, 0x0F87, 0x0FC6, 0x0FC6, 0x1037, 0x1037, 0x135D, 0x135F, 0x17B4, 0x17B5,
    0x17C9, 0x17D1, 0x17D3, 0x17D3, 0x17DD, 0x17DD, 0x180B, 0x180D, 0x180F, 0x180F, 0x1939, 0x193B,
    0x1A75, 0x1A7C, 0x1A7F, 0x1A7F, 0x1AB0, 0x1ABE, 0x1AC1, 0x1ACB, 0x1B34, 0x1B34, 0x1B6B, 0x1B73,
    0x1BE6, 0x1BE6, 0x1C37, 0x1C37, 0x1CD0, 0x1CE8, 0x1CED, 0x1CED, 0x1CF4, 0x1CF4, 0x1CF7, 0x1CF9,
    0x1DC0, 0x1DD2, 0x1DF5, 0x1DFF, 0x20D0, 0x20F0, 0x2CEF, 0x2CF1, 0x302A, 0x302F, 0x3099, 0x309A,
    0xA66F, 0xA672, 0xA67C, 0xA67D, 0xA6F0, 0xA6F1, 0xA8E0, 0xA8F1, 0xA92B, 0xA92D, 0xA9B3, 0xA9B3,
    0xAABF, 0xAABF, 0xAAC1, 0xAAC1, 0xABEC, 0xABEC, 0xFE20, 0xFE2F,
};
static const uint16_t isolated_letters[] = {
    0x06DD, 0x06E0, 0x06E9, 0x06EC, 0x3005, 0x3006, 0x3031, 0x3035, 0x303B, 0x303C, 0x3400, 0x4DBF,
    0x4E00, 0x9FFF, 0xAC00, 0xD7A3, 0xF900, 0xFAFF, 0xFE00, 0xFE0F,
};
/* Numbers and symbols that act as letters, and letters that an older utf8proc lacks. */
static const uint16_t other_letters[] = {
    0x0CF3, 0x0CF3, 0x16EE, 0x16F0, 0x1C89, 0x1C8A, 0x2160, 0x2188, 0x24B6, 0x24E9, 0xA6E6, 0xA6EF,
    0xA7CB, 0xA7CB,
};
static const uint16_t other_capitals[] = {
    0x1C89, 0x1C89, 0x2160, 0x216F, 0x24B6, 0x24CF, 0xA7CB, 0xA7CB,
};
static const uint16_t other_small_letters[] = {
    0x00AA, 0x00AA, 0x00BA, 0x00BA, 0x02B0, 0x02B8, 0x02C0, 0x02C1, 0x02E0, 0x02E4, 0x0345, 0x0345,
    0x037A, 0x037A, 0x10FC, 0x10FC, 0x1C8A, 0x1C8A, 0x1D2C, 0x1D6A, 0x1D78, 0x1D78, 0x1D9B, 0x1DBF,
    0x2071, 0x2071, 0x207F, 0x207F, 0x2090, 0x209C, 0x2170, 0x217F, 0x24D0, 0x24E9, 0x2C7C, 0x2C7D,
    0xA69C, 0xA69D, 0xA770, 0xA770, 0xA7F2, 0xA7F4, 0xA7F8, 0xA7F9, 0xAB5C, 0xAB5F, 0xAB69, 0xAB69,
};
static const uint16_t wide_punctuation[] = {
    0x00A3, 0x00A3, 0x00A7, 0x00A7, 0x00AB, 0x00AB, 0x00B0, 0x00B0, 0x00B7, 0x00B7, 0x00BB, 0x00BB,
    0x0F0D, 0x0F0D, 0x2013, 0x2014, 0x201E, 0x201E, 0x2020, 0x2020, 0x2022, 0x2022, 0x2026, 0x2026,
    0x20AC, 0x20AC, 0x2116, 0x2116, 0x2192, 0x2192, 0x2212, 0x2212, 0x221A, 0x221A, 0x2500, 0x2500,
    0x2502, 0x2502, 0x2514, 0x2514, 0x2550, 0x2550, 0x2588, 0x2588, 0xFF08, 0xFF08,
};
static const uint16_t arabic_digits[] = { 0x0660, 0x0669, 0x06F0, 0x06F9 };
static const uint16_t syriac_vowels[] = { 0x0711, 0x0711, 0x0730, 0x073F };
/* clang-format on */

#define IS_AMONG(code, list) is_in_ranges(code, list, COUNT_OF(list))

enum { ASTRAL = 0x10000, VIRAMA_CLASS = 9, THAI_PHINTHU = 0x0E3A, CASELESS_THETA = 0x03F4 };

static inline bool is_in_ranges(uint32_t code, const uint16_t *ranges, size_t count)
{
    for (size_t i = 0; i < count; i += 2)
        if (code >= ranges[i] && code <= ranges[i + 1])
            return true;
    return false;
}

static inline enum run_kind run_of(uint32_t code)
{
    const char *const category = utf8proc_category_string((int32_t)code);
    const bool decimal = strcmp(category, "Nd") == 0;
    if (code >= ASTRAL)
        return RUN_ISOLATED;
    if (IS_AMONG(code, outside_words) ||
        (utf8proc_get_property((int32_t)code)->combining_class == VIRAMA_CLASS &&
         code != THAI_PHINTHU))
        return RUN_SIGNS;
    if (IS_AMONG(code, other_letters) ||
        (strchr("LM", category[0]) && !IS_AMONG(code, isolated_letters)))
        return RUN_WORD;
    if (category[0] == 'Z' || code == '\t' || code == '\n')
        return RUN_SPACE;
    if (decimal && (code < 0x80 || IS_AMONG(code, arabic_digits)))
        return RUN_DIGITS;
    if (decimal || strcmp(category, "No") == 0)
        return RUN_NUMERALS;
    if (strchr("PS", category[0]) && (code < 0x80 || IS_AMONG(code, wide_punctuation)))
        return RUN_PUNCTUATION;
    const bool ideographic = code >= 0x3001 && code <= 0x303F;
    return (strchr("PS", category[0]) && !ideographic) || strcmp(category, "Cf") == 0 ||
                   strcmp(category, "Cn") == 0
               ? RUN_SIGNS
               : RUN_ISOLATED;
}

static inline bool survives_nfc(uint32_t code)
{
    int32_t codes[8];
    const utf8proc_option_t options = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    const utf8proc_ssize_t count =
        utf8proc_decompose_char((int32_t)code, codes, COUNT_OF(codes), options, NULL);
    return count > 0 && utf8proc_normalize_utf32(codes, count, options) == 1 &&
           codes[0] == (int32_t)code;
}

/* Marks each character that NFC may join to the one before it. */
static inline void find_joiners(bool joins[CODE_POINTS])
{
    for (int32_t code = 0; code < CODE_POINTS; code++) {
        int32_t codes[8];
        const utf8proc_ssize_t count =
            utf8proc_decompose_char(code, codes, COUNT_OF(codes), UTF8PROC_DECOMPOSE, NULL);
        joins[code] |= utf8proc_get_property(code)->combining_class != 0;
        for (utf8proc_ssize_t i = 1; i < count && survives_nfc((uint32_t)code); i++)
            joins[codes[i]] = true;
    }
}

static inline unsigned traits_of(uint32_t code, enum run_kind run)
{
    const char *const category = utf8proc_category_string((int32_t)code);
    const bool selector = code >= 0xFE00 && code <= 0xFE0F;
    const bool upper =
        (strcmp(category, "Lu") == 0 && code != CASELESS_THETA) || IS_AMONG(code, other_capitals);
    const bool lower = strcmp(category, "Ll") == 0 || IS_AMONG(code, other_small_letters);
    const bool caseless = strchr("LM", category[0]) && (!upper || claude_lower(code) == code);
    const bool combining = utf8proc_get_property((int32_t)code)->combining_class != 0;
    const bool border = selector || run == RUN_PUNCTUATION || run == RUN_SIGNS ||
                        run == RUN_NUMERALS || (run == RUN_DIGITS && code >= 0x80);
    return (upper ? TRAIT_UPPER : 0U) | (lower ? TRAIT_LOWER : 0U) |
           (lower || caseless ? TRAIT_NO_CAPS : 0U) |
           (combining && run == RUN_WORD && !IS_AMONG(code, syriac_vowels) ? TRAIT_COMBINING : 0U) |
           (selector ? TRAIT_SELECTOR : 0U) | (border ? TRAIT_BORDER : 0U) |
           (strcmp(category, "No") == 0 ? TRAIT_FRACTION : 0U);
}

#endif
