/* Writes the table that tokens/classes.h describes, from utf8proc's categories.
 *
 * tiktoken's patterns know Unicode 16.0, and utf8proc may know an earlier or a later version. The
 * ranges below make every one from 14.0 to 17.0 (utf8proc 2.7 to 2.11) give the same table.
 *
 * Usage: classes >classes.bin */
#include "tokens/classes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/compiler.h"

enum {
    CAPITAL = CLASS_LETTER | CLASS_UPPER,
    SMALL = CLASS_LETTER | CLASS_LOWER,
    CASELESS = CLASS_LETTER | CLASS_UPPER | CLASS_LOWER,
    MARK = CLASS_SYMBOL | CLASS_UPPER | CLASS_LOWER,
    NUMBER = CLASS_NUMBER,
    SYMBOL = CLASS_SYMBOL,
};

/* FNV-1a of the class that tiktoken gives each code point. */
#define EXPECTED_CHECKSUM UINT32_C(0x314253B0)

struct range {
    uint32_t first, last;
    uint8_t class;
};

/* The letters, marks and numbers that came with 15.0, 15.1 and 16.0. */
static const struct range added_by_16[] = {
    { 0x00897, 0x00897, MARK },     { 0x00CF3, 0x00CF3, MARK },     { 0x00ECE, 0x00ECE, MARK },
    { 0x01C89, 0x01C89, CAPITAL },  { 0x01C8A, 0x01C8A, SMALL },    { 0x0A7CB, 0x0A7CC, CAPITAL },
    { 0x0A7CD, 0x0A7CD, SMALL },    { 0x0A7DA, 0x0A7DA, CAPITAL },  { 0x0A7DB, 0x0A7DB, SMALL },
    { 0x0A7DC, 0x0A7DC, CAPITAL },  { 0x105C0, 0x105F3, CASELESS }, { 0x10D40, 0x10D49, NUMBER },
    { 0x10D4A, 0x10D4F, CASELESS }, { 0x10D50, 0x10D65, CAPITAL },  { 0x10D69, 0x10D6D, MARK },
    { 0x10D6F, 0x10D6F, CASELESS }, { 0x10D70, 0x10D85, SMALL },    { 0x10EC2, 0x10EC4, CASELESS },
    { 0x10EFC, 0x10EFF, MARK },     { 0x1123F, 0x11240, CASELESS }, { 0x11241, 0x11241, MARK },
    { 0x11380, 0x11389, CASELESS }, { 0x1138B, 0x1138B, CASELESS }, { 0x1138E, 0x1138E, CASELESS },
    { 0x11390, 0x113B5, CASELESS }, { 0x113B7, 0x113B7, CASELESS }, { 0x113B8, 0x113C0, MARK },
    { 0x113C2, 0x113C2, MARK },     { 0x113C5, 0x113C5, MARK },     { 0x113C7, 0x113CA, MARK },
    { 0x113CC, 0x113D0, MARK },     { 0x113D1, 0x113D1, CASELESS }, { 0x113D2, 0x113D2, MARK },
    { 0x113D3, 0x113D3, CASELESS }, { 0x113E1, 0x113E2, MARK },     { 0x116D0, 0x116E3, NUMBER },
    { 0x11BC0, 0x11BE0, CASELESS }, { 0x11BF0, 0x11BF9, NUMBER },   { 0x11F00, 0x11F01, MARK },
    { 0x11F02, 0x11F02, CASELESS }, { 0x11F03, 0x11F03, MARK },     { 0x11F04, 0x11F10, CASELESS },
    { 0x11F12, 0x11F33, CASELESS }, { 0x11F34, 0x11F3A, MARK },     { 0x11F3E, 0x11F42, MARK },
    { 0x11F50, 0x11F59, NUMBER },   { 0x11F5A, 0x11F5A, MARK },     { 0x1342F, 0x1342F, CASELESS },
    { 0x13440, 0x13440, MARK },     { 0x13441, 0x13446, CASELESS }, { 0x13447, 0x13455, MARK },
    { 0x13460, 0x143FA, CASELESS }, { 0x16100, 0x1611D, CASELESS }, { 0x1611E, 0x1612F, MARK },
    { 0x16130, 0x16139, NUMBER },   { 0x16D40, 0x16D6C, CASELESS }, { 0x16D70, 0x16D79, NUMBER },
    { 0x18CFF, 0x18CFF, CASELESS }, { 0x1B132, 0x1B132, CASELESS }, { 0x1B155, 0x1B155, CASELESS },
    { 0x1CCF0, 0x1CCF9, NUMBER },   { 0x1D2C0, 0x1D2D3, NUMBER },   { 0x1DF25, 0x1DF2A, SMALL },
    { 0x1E030, 0x1E06D, CASELESS }, { 0x1E08F, 0x1E08F, MARK },     { 0x1E4D0, 0x1E4EB, CASELESS },
    { 0x1E4EC, 0x1E4EF, MARK },     { 0x1E4F0, 0x1E4F9, NUMBER },   { 0x1E5D0, 0x1E5ED, CASELESS },
    { 0x1E5EE, 0x1E5EF, MARK },     { 0x1E5F0, 0x1E5F0, CASELESS }, { 0x1E5F1, 0x1E5FA, NUMBER },
    { 0x2B739, 0x2B739, CASELESS }, { 0x2EBF0, 0x2EE5D, CASELESS }, { 0x31350, 0x323AF, CASELESS },
};

/* What 17.0 added or changed, as 16.0 has it. */
static const struct range changed_after_16[] = {
    { 0x00295, 0x00295, SMALL },  { 0x0088F, 0x0088F, SYMBOL }, { 0x00C5C, 0x00C5C, SYMBOL },
    { 0x00CDC, 0x00CDC, SYMBOL }, { 0x01ACF, 0x01AEB, SYMBOL }, { 0x0A7CE, 0x0A7CF, SYMBOL },
    { 0x0A7D2, 0x0A7D2, SYMBOL }, { 0x0A7D4, 0x0A7D4, SYMBOL }, { 0x0A7F1, 0x0A7F1, SYMBOL },
    { 0x10940, 0x10959, SYMBOL }, { 0x10EC5, 0x10EC7, SYMBOL }, { 0x10EFA, 0x10EFB, SYMBOL },
    { 0x11B60, 0x11B67, SYMBOL }, { 0x11DB0, 0x11DE9, SYMBOL }, { 0x16EA0, 0x16ED3, SYMBOL },
    { 0x16FF2, 0x16FF6, SYMBOL }, { 0x187F8, 0x187FF, SYMBOL }, { 0x18D09, 0x18D1E, SYMBOL },
    { 0x18D80, 0x18DF2, SYMBOL }, { 0x1E6C0, 0x1E6FF, SYMBOL }, { 0x2B73A, 0x2B73F, SYMBOL },
    { 0x2CEA2, 0x2CEAD, SYMBOL }, { 0x323B0, 0x33479, SYMBOL },
};

static uint8_t class_of(int32_t code_point)
{
    if (code_point == '\r' || code_point == '\n')
        return CLASS_NEWLINE;
    if (code_point == '\t' || code_point == '\v' || code_point == '\f' || code_point == 0x85)
        return CLASS_BLANK;
    const char *const category = utf8proc_category_string(code_point);
    switch (category[0]) {
    case 'L':
        return category[1] == 'l' ? SMALL : strchr("ut", category[1]) ? CAPITAL : CASELESS;
    case 'M':
        return MARK;
    case 'N':
        return NUMBER;
    case 'Z':
        return CLASS_BLANK;
    default:
        return SYMBOL;
    }
}

static void correct(uint8_t *classes, const struct range *ranges, size_t count)
{
    for (const struct range *range = ranges; range < ranges + count; range++)
        memset(classes + range->first, range->class, range->last - range->first + 1);
}

static uint32_t checksum(const uint8_t *classes)
{
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < CODE_POINTS; i++)
        hash = (hash ^ classes[i]) * 16777619;
    return hash;
}

int main(void)
{
    static uint8_t classes[CODE_POINTS];
    for (int32_t i = 0; i < CODE_POINTS; i++)
        classes[i] = class_of(i);
    correct(classes, added_by_16, COUNT_OF(added_by_16));
    correct(classes, changed_after_16, COUNT_OF(changed_after_16));
    if (checksum(classes) != EXPECTED_CHECKSUM)
        fprintf(stderr,
                "classes: warning: utf8proc %s has a Unicode version that %s does not cover; "
                "counts of recently added characters may differ from tiktoken's\n",
                utf8proc_version(), __FILE__);

    static uint8_t page_of[CLASS_PAGES], pages[UINT8_MAX + 1][CLASS_PAGE_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < CLASS_PAGES; i++) {
        const uint8_t *const page = classes + i * CLASS_PAGE_SIZE;
        size_t found = 0;
        while (found < count && memcmp(pages[found], page, CLASS_PAGE_SIZE) != 0)
            found++;
        if (found == COUNT_OF(pages)) {
            fputs("classes: too many different pages\n", stderr);
            return EXIT_FAILURE;
        }
        if (found == count)
            memcpy(pages[count++], page, CLASS_PAGE_SIZE);
        page_of[i] = (uint8_t)found;
    }

    fwrite(page_of, 1, sizeof page_of, stdout);
    fwrite(pages, CLASS_PAGE_SIZE, count, stdout);
    if (ferror(stdout) || fclose(stdout) == EOF) {
        perror("classes: cannot write the table");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
